import { bareNumber, guess, startOfRun } from './control.ts';
import type { Control } from './control.ts';
import { numberNamedIn, says } from './words.ts';

/** Lists that their archives' pages are known to give whole: Porta fontium's. */
const KNOWN_WHOLE = '.iip-thumbnail';
/** A strip that shows only the images around the present one is shorter. */
const LONGEST_STRIP = 60;

/** How a list's entries map to the book's positions. */
export interface Numbering {
  /** The position of the first entry. */
  first: number;
  /** The entries say so themselves, and the list may be any stretch of the book. */
  isStated: boolean;
  count?: number | undefined;
}

const partsOf = (entry: Element): Element[] => [entry, ...[...entry.querySelectorAll('*')].slice(0, 12)];

function firstOf(entries: readonly Element[], numberOf: (entry: Element) => number): number | undefined {
  // Most lists fail at their head.
  return startOfRun(entries.slice(0, 2).map(numberOf)) === undefined
    ? undefined
    : startOfRun(entries.map(numberOf));
}

function namedIn(entry: Element, meaning: 'image' | 'page' = 'image'): ReturnType<typeof numberNamedIn> {
  for (const part of partsOf(entry)) {
    const texts = [
      ...['title', 'aria-label', 'alt'].map((name) => part.getAttribute(name)),
      part.textContent,
    ];
    const named = texts.map((text) => numberNamedIn(text, meaning)).find(Boolean);
    if (named) return named;
  }
  return undefined;
}

/** The number in "40", "40 / 300", "Seite 40" and "Bild 40". */
export const numberIn = (text: string): number =>
  (numberNamedIn(text) ?? numberNamedIn(text, 'page'))?.position ??
  bareNumber(text.replace(/\/ ?\d+\s*$/, ''));

function numberedAsImage(entry: Element): number {
  const isNumber = (part: Element): boolean =>
    part.childElementCount === 0 &&
    bareNumber(part.textContent) >= 0 &&
    says(part.getAttribute('class') ?? '', 'image');
  return bareNumber(partsOf(entry).find(isNumber)?.textContent);
}

/** Whether an attribute counts the entries from the start. An index that begins at 1 has lost its first entry. */
export function isCountedByData(entries: readonly Element[]): boolean {
  const names = entries
    .slice(0, 1)
    .flatMap(partsOf)
    .flatMap((part) => part.getAttributeNames());
  return names
    .filter((name) => name.startsWith('data-'))
    .some((name) => {
      const valueIn = (entry: Element): string | null | undefined =>
        partsOf(entry)
          .find((part) => part.hasAttribute(name))
          ?.getAttribute(name);
      const first = firstOf(entries, (entry) => bareNumber(valueIn(entry)));
      return first === 0 || (first === 1 && !/index|idx/.test(name));
    });
}

function isCountedByLinks(entries: readonly Element[]): boolean {
  const numbersIn = (entry: Element): string[] =>
    partsOf(entry)
      .find((part) => part.hasAttribute('href'))
      ?.getAttribute('href')
      ?.match(/\d+/g) ?? [];
  const [head = []] = entries.slice(0, 1).map(numbersIn);
  return head.some((_, at) => (firstOf(entries, (entry) => Number(numbersIn(entry)[at])) ?? 2) <= 1);
}

/** Undefined where nothing shows at which image the list begins. */
export function numberingOf(entries: readonly Element[]): Numbering | undefined {
  const [head] = entries;
  if (!head) return undefined;
  const first =
    firstOf(entries, (entry) => namedIn(entry)?.position ?? NaN) ??
    firstOf(entries, (entry) => bareNumber(entry.ariaPosInSet)) ??
    firstOf(entries, numberedAsImage);
  const count = namedIn(head)?.count ?? (bareNumber(head.ariaSetSize) || undefined);
  if (first !== undefined && first > 0) return { first, isStated: true, count };

  const isFromStart =
    head.matches(KNOWN_WHOLE) ||
    entries.length > LONGEST_STRIP ||
    firstOf(entries, (entry) => bareNumber(entry.textContent)) === 1 ||
    firstOf(entries, (entry) => namedIn(entry, 'page')?.position ?? NaN) === 1 ||
    isCountedByData(entries) ||
    isCountedByLinks(entries);
  return isFromStart ? { first: 1, isStated: false } : undefined;
}

/**
 * The number that an entry shows, where its place is no guide: a list with a gap has "Image 4" in its third place,
 * and so has a strip from 2 to 6 its "4".
 */
export function numberShownAt(
  entries: readonly Element[],
  index: number,
  numbering: Numbering | undefined,
): Control | undefined {
  const entry = entries[index];
  if (!entry) return undefined;
  const named = namedIn(entry)?.position ?? 0;
  if (named > (numbering?.first ?? 1) + index) return guess(named, undefined, true);
  const first = numbering
    ? undefined
    : firstOf(entries, (each) => namedIn(each, 'page')?.position ?? bareNumber(each.textContent));
  return first !== undefined && first > 1 ? guess(first + index, undefined) : undefined;
}
