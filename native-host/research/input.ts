import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { MAX_IMAGES, parseNumbers, rangesIn } from '../../policy/image-number.ts';
import type { RegionWish } from '../../policy/region.ts';
import { MAX_TEXT_LENGTH } from '../../policy/typed-text.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import { parseId } from './ids.ts';

/** Text that a person or an agent typed, for storing. */
export function typedText(text: string, what: string): string {
  const trimmed = text.replaceAll('\0', '').replace(/\r\n?/g, '\n').trim().normalize('NFC');
  if (trimmed === '') throw usageError(`The ${what} is empty.`, 'Give it in a few words.');
  if (trimmed.length > MAX_TEXT_LENGTH && Array.from(trimmed).length > MAX_TEXT_LENGTH) {
    throw usageError(`The ${what} is longer than ${MAX_TEXT_LENGTH} characters.`, 'Shorten it.');
  }
  return trimmed;
}

export function optionalText(text: string | undefined, what: string): string | null {
  return text === undefined || text.trim() === '' ? null : typedText(text, what);
}

export function typedAddress(text: string): Address {
  const address = parseAddress(text);
  if (address) return address;
  const hint = 'Give a whole address, such as https://archive.example/book/1';
  throw new StromError('bad-address', `"${excerpt(text)}" is not a web address.`, hint);
}

export function wholeAddress(address: Address): string {
  return address.href + address.fragment;
}

export function optionalAddress(text: string | undefined): string | null {
  return text === undefined || text.trim() === '' ? null : wholeAddress(typedAddress(text));
}

export function typedInteger(text: string, option: string, least: number, most: number): number {
  const value = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  throw usageError(
    `"${excerpt(text, 40)}" does not fit ${option}.`,
    `Give a whole number from ${least} to ${most}.`,
  );
}

function typedNumbers(text: string): string[] {
  const parsed = parseNumbers(text);
  if ('numbers' in parsed) return parsed.numbers;
  const part = excerpt(parsed.part, 40);
  switch (parsed.problem) {
    case 'not-a-number':
      throw usageError(`"${part}" is no image number or range.`, 'Write them like B1:40-45,9a');
    case 'reversed':
      throw usageError(`The range ${part} runs backwards.`, 'Put the lower number first.');
    case 'too-many':
      throw usageError(
        `That names more than ${MAX_IMAGES} images.`,
        'Name only the images that the task needs.',
      );
  }
}

/** Like `typedNumbers`, but in the order in which they were typed, for giving to files or pages. */
export function numbersInOrder(text: string): string[] {
  typedNumbers(text);
  return rangesIn(text).flatMap(typedNumbers);
}

/** `B1`, or `B1:40-45,9a`. */
export function typedImages(text: string): { book: number; numbers: string[] } {
  const colon = text.indexOf(':');
  if (colon === -1) return { book: parseId('B', text), numbers: [] };
  return { book: parseId('B', text.slice(0, colon)), numbers: typedNumbers(text.slice(colon + 1)) };
}

/** `40-45,9a`, perhaps after `B1:`. Each number comes once, where it was first typed. */
export function typedList(text: string): { book: number | undefined; numbers: string[] } {
  const colon = text.indexOf(':');
  const book = colon === -1 ? undefined : parseId('B', text.slice(0, colon));
  return { book, numbers: [...new Set(numbersInOrder(text.slice(colon + 1)))] };
}

/** `B1:57`. */
export function typedImage(text: string): { book: number; number: string } {
  const { book, numbers } = typedImages(text);
  if (numbers.length === 1 && numbers[0] !== undefined) return { book, number: numbers[0] };
  throw usageError(`"${excerpt(text, 40)}" does not name one image.`, 'Write it like B1:57');
}

/** `X,Y,W,H` from the top left: in the original's pixels, or after `pct:` in per cent. */
export function typedRegion(text: string): RegionWish {
  const [, prefix, list = ''] = /^(pct:\s*)?(.*)$/is.exec(text.trim()) ?? [];
  const numbers = list.split(/\s*[,;]\s*|\s+/);
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Number);
  const form = prefix ? /^(?:\d{1,3}(?:\.\d*)?|\.\d+)$/ : /^\d{1,6}$/;
  if (numbers.length === 4 && numbers.every((each) => form.test(each)) && width > 0 && height > 0) {
    if (!prefix) return { x, y, width, height };
    if (Math.max(x, y) < 100 && Math.max(width, height) <= 100) return { x, y, width, height, perCent: true };
  }
  const hint =
    "Give X,Y,W,H from the top left in the original's whole pixels, such as 1200,300,900,600, or in per cent, such as pct:10,20,50,15.5";
  throw usageError(`"${excerpt(text, 40)}" is no region.`, hint);
}
