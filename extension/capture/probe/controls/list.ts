import { withoutFragment } from '../../../../policy/address.ts';
import { control, guess, WEIGHTS } from './control.ts';
import type { Control, Way } from './control.ts';
import { isMarked, oddOneIn } from './entries.ts';
import { sendKey } from './keys.ts';
import { numberingOf, numberShownAt } from './numbering.ts';
import { clickOn } from './steps.ts';
import { nameOf, says } from './words.ts';

const IMAGE_FILE = /\.(?:jpe?g|png|webp)(?:$|\?)/i;
const SMALLEST_THUMBNAIL = 40;
/** A lightbox closes in about a second. That is counted in looks, which a slow computer stretches as it does the page. */
const CLOSING_LOOKS = 20;
const LOOK_EVERY_MS = 50;

/** A list of links or thumbnails, one for each image. */
export interface List {
  said: Control;
  /** What else its entries may say: by an unknown mark, or by numbers that may be labels. */
  guessed?: Control | undefined;
  length: number;
  hasPictures: boolean;
  /** Its entries give their own positions. */
  isStated: boolean;
  isLightbox: boolean;
}

const linkOf = (entry: Element): HTMLAnchorElement | null => entry.closest('a') ?? entry.querySelector('a');

/** A thumbnail that is no link may name its scan in an attribute. */
function addressIn(entry: Element): string {
  const data = linkOf(entry) ? [] : Object.values(entry.querySelector('img')?.dataset ?? {});
  const named = data.find((value = '') => IMAGE_FILE.test(value) && URL.canParse(value, document.baseURI));
  return (named === undefined ? linkOf(entry) : new URL(named, document.baseURI))?.href ?? '';
}

/** The entry that leads to the picture or to this page, or else the marked one. -1 unless there is just one. */
function presentIn(
  entries: readonly Element[],
  picture: string | undefined,
): { index: number; isLinked: boolean } {
  const links = entries.map(addressIn);
  const here = [location.href, withoutFragment(location.href), location.origin + location.pathname];
  const only = (flags: boolean[]): number =>
    flags.indexOf(true) === flags.lastIndexOf(true) ? flags.indexOf(true) : -1;
  const leadingTo = (address: string | undefined): number => only(links.map((link) => link === address));
  // A page that is turned in place keeps the address of its first image.
  const tried = [leadingTo(picture), only(entries.map(isMarked)), ...here.map(leadingTo)];
  const index = tried.find((each) => each >= 0) ?? -1;
  return { index, isLinked: index >= 0 && tried.some((each, at) => at !== 1 && each === index) };
}

/** Whether a lightbox lies over the page, and the entry is not in it. */
function isCovered(entry: Element): boolean {
  const covers = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    const floats = /fixed|absolute/.test(getComputedStyle(element).position);
    return floats && width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
  });
  return covers.some((cover) => !covers.some((outer) => outer.contains(cover) && outer.contains(entry)));
}

const nextLook = (): Promise<void> =>
  new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, LOOK_EVERY_MS)));

async function closeLightboxOver(entry: Element): Promise<void> {
  for (const type of ['keydown', 'keyup'] as const) sendKey(document.activeElement ?? entry, type, 'Escape');
  for (let look = 0; look < CLOSING_LOOKS && isCovered(entry); look++) await nextLook();
  // It heeds no click until it has tidied up, a moment after it is out of sight.
  await nextLook();
}

function wayThrough(entry: Element): Way {
  const inner = entry.matches('a, button')
    ? entry
    : (entry.querySelector('a, button') ?? entry.querySelector('img'));
  const click = clickOn((inner ?? entry) as HTMLElement);
  function go(): void {
    if (isCovered(entry)) void closeLightboxOver(entry).then(() => click.go());
    else click.go();
  }
  return { address: click.address, go };
}

function hasThumbnail(entry: Element): boolean {
  const picture = entry instanceof HTMLImageElement ? entry : entry.querySelector('img');
  return picture !== null && (picture.width === 0 || picture.width >= SMALLEST_THUMBNAIL);
}

function labelOf(entry: Element | undefined): string {
  const words = entry?.textContent.replace(/\s+/g, ' ').trim() ?? '';
  return words || (entry?.querySelector('img')?.alt ?? '');
}

function read(entries: Element[], picture: string | undefined): List[] {
  const [head] = entries;
  if (!head || entries.length < 2) return [];
  const hasPictures = hasThumbnail(head);
  const { index, isLinked } = presentIn(entries, picture);
  const isGallery = hasPictures && IMAGE_FILE.test(linkOf(head)?.href ?? '');
  // A lightbox counts the same thumbnails. Beside a scan in the page itself, they may be only its neighbours.
  const isLightbox = isGallery && (index < 0 || isCovered(head));
  const numbering = numberingOf(entries) ?? (isLightbox ? { first: 1, isStated: false } : undefined);
  const name = [head, head.parentElement, head.firstElementChild]
    .map(nameOf)
    .concat(labelOf(entries.at(-1)).slice(0, 20))
    .join(' ');
  const isNamed = says(name, 'image') || says(name, 'page') || (hasPictures && says(name, 'gallery'));
  const isOfImages = hasPictures
    ? isNamed || isLinked || isGallery
    : isNamed &&
      index >= 0 &&
      entries.filter((entry) => /\d/.test(entry.textContent)).length >= entries.length * 0.6;
  if (!isOfImages && !numbering?.isStated) return [];

  const { first = 1, isStated = false, count = first === 1 ? entries.length : undefined } = numbering ?? {};
  // Viewer.js opens thumbnails that are no links.
  const opensOverPage = hasPictures && IMAGE_FILE.test(addressIn(head)) && isCovered(head);
  const list = { length: entries.length, hasPictures, isStated, isLightbox: isLightbox || opensOverPage };
  const shown = numberShownAt(entries, index, numbering);
  if (shown?.namesImage) return [{ ...list, said: shown }];

  const said = control({
    position: index < 0 ? 0 : first + index,
    count,
    weight: numbering ? WEIGHTS.list : WEIGHTS.hint,
    mayBePart: !isStated,
    label: (position) => labelOf(entries[position - first]),
    wayTo(position) {
      const entry = entries[position - first];
      return entry && wayThrough(entry);
    },
  });
  const odd = index < 0 && numbering ? oddOneIn(entries) : -1;
  return [{ ...list, said, guessed: odd < 0 ? shown : guess(first + odd, count) }];
}

/** `picture` is the address of the largest on the page, and `others` hold lists of another kind. */
export function lists(
  all: readonly Element[][],
  picture: string | undefined,
  others: readonly Element[],
): List[] {
  return all
    .filter(([head]) => !others.some((other) => other === head?.parentElement))
    .flatMap((entries) => read(entries, picture));
}

/** Whether these entries are named as the hits of a search. */
export function areHits([head]: readonly Element[]): boolean {
  const name = [head, head?.firstElementChild].map((part) => part?.getAttribute('class')).join(' ');
  return says(name, 'hit') || says(name, 'result');
}
