import type { NumberedBy } from '../../../policy/numbered-by.ts';
import {
  isAgentsDownload,
  isNamedLikeImage,
  numberInName,
  numbersInName,
} from '../../../policy/scan-name.ts';
import { expectedDownloads } from '../../research/expected-downloads.ts';
import { namesOfBook } from '../../research/file-names.ts';
import { imagesWithHash } from '../../research/images.ts';
import type { ImageSource } from '../../research/image-source.ts';
import type { Research } from '../../research/research.ts';
import { askedNumbers, missingNumbers } from '../../research/asked-numbers.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import type { Arrival, NumberedScan } from './arrival.ts';
import type { FoundFile, Reading } from './reading.ts';
import { Refusal } from './refusal.ts';
import type { StagedPages } from './staging.ts';

type SoundFile = FoundFile & StagedPages;

export interface Numbering<File> {
  numbered: Map<File, NumberedScan[]>;
  refused: Problem[];
}

export interface FileNumbers {
  numbers: readonly string[];
  numberedBy: NumberedBy;
}

/** Gives each page its number, or refuses a file that has more or fewer. */
export function assign<File extends SoundFile>(
  numbering: Numbering<File>,
  file: File,
  { numbers, numberedBy }: FileNumbers,
): void {
  const pages = file.pages.flatMap((scan, index) =>
    numbers[index] === undefined ? [] : { scan, number: numbers[index], numberedBy },
  );
  if (numbers.length === file.pages.length) numbering.numbered.set(file, pages);
  else {
    const refusal = new Refusal('page-count', { numbers: numbers.join(', '), pages: file.pages.length });
    numbering.refused.push(refusal.of(file.path));
  }
}

/** Gives the function that reads the numbers in the names of files for this book. */
export function numbersOfNames(
  research: Research,
  book: number,
): (file: SoundFile) => FileNumbers | undefined {
  const byForm = namesOfBook(research, book);
  return ({ name, pages }) => {
    const numbers = numbersInName(name, pages.length);
    if (!numbers) {
      const number = pages.length === 1 ? byForm(name) : undefined;
      return number === undefined ? undefined : { numbers: [number], numberedBy: 'name' };
    }
    if (!isAgentsDownload(name)) return { numbers, numberedBy: 'name' };
    // Such a name is no surer than the save that made it.
    const saved = expectedDownloads(research).find(
      (download) =>
        download.book === book && download.number === numbers[0] && download.sha256 === pages[0]?.sha256,
    );
    return { numbers, numberedBy: saved?.numberedBy ?? 'claim' };
  };
}

/** The numbers that this very file was filed under, by an intake that ended before removing it. */
export function numbersOfLeftover(
  research: Research,
  book: number,
  file: SoundFile,
): FileNumbers | undefined {
  const numbers = file.pages.flatMap(({ sha256 }) => {
    const filed = imagesWithHash(research, sha256).filter(
      (image) => image.book === book && image.region === null,
    );
    return filed.findLast((image) => image.source.file === file.name && !image.superseded)?.number ?? [];
  });
  // It brings no evidence, and so leaves the record as it is.
  return numbers.length === file.pages.length ? { numbers, numberedBy: 'order' } : undefined;
}

type Unsound = Pick<FoundFile, 'name'> & Partial<Pick<FoundFile, 'stats'>> & { numbers?: string[] };

/** Whether a file that cannot be taken may stand for one of the free numbers. */
function leavesGap({ name, stats, numbers = [] }: Unsound, free: readonly string[]): boolean {
  const own = numbers.length > 0 ? numbers : [numberInName(name) ?? []].flat();
  if (own.length > 0) return own.some((number) => free.includes(number));
  return stats?.isDirectory() !== true && isNamedLikeImage(name);
}

/**
 * Gives files without a number the missing ones, in order. That needs an `exact` count, unless the
 * human has been told that the order decides. A broken file among them would shift all after it.
 */
export function numberInOrder<File extends SoundFile>(
  numbering: Numbering<File>,
  unnamed: readonly File[],
  { missing, unsound, exact }: { missing: readonly string[]; unsound: readonly Unsound[]; exact: boolean },
): void {
  const claimed = new Set([...numbering.numbered.values()].flat().map((page) => page.number));
  const free = missing.filter((number) => !claimed.has(number));
  const found = unnamed.reduce((sum, file) => sum + file.pages.length, 0);
  const gap = unsound.find((file) => leavesGap(file, free));
  if (!gap && (exact ? found === free.length : found <= free.length)) {
    for (const file of unnamed)
      assign(numbering, file, { numbers: free.splice(0, file.pages.length), numberedBy: 'order' });
    return;
  }
  const refusal = gap
    ? new Refusal('order-unsure', { file: gap.name })
    : new Refusal('unnumbered', { found, missing: free.length });
  numbering.refused.push(...unnamed.map((file) => refusal.of(file.path)));
}

/** Numbers the files of a book's inbox folder. While more may be coming, those without a number stay. */
export function numberInbox(
  research: Research,
  book: number,
  { sound, unsound }: Reading<FoundFile>,
  moreComing: boolean,
): Numbering<SoundFile> {
  const numbering: Numbering<SoundFile> = { numbered: new Map(), refused: [] };
  const asked = askedNumbers(research, book);
  const numbersOfName = numbersOfNames(research, book);
  const unnamed: SoundFile[] = [];
  for (const file of sound) {
    const named = numbersOfName(file);
    const numbers = named ?? numbersOfLeftover(research, book, file);
    const unasked = named?.numbers.find((number) => asked !== 'any' && !asked.has(number));
    if (!numbers) unnamed.push(file);
    else if (unasked === undefined) assign(numbering, file, numbers);
    else numbering.refused.push(new Refusal('not-asked', { number: unasked }).of(file.path));
  }
  if (!moreComing)
    numberInOrder(numbering, unnamed, { missing: missingNumbers(research, book), unsound, exact: true });
  return numbering;
}

export function arrivalsOf({ numbered }: Numbering<SoundFile>, book: number, source: ImageSource): Arrival[] {
  return [...numbered].map(([{ path, name, original }, pages]) => ({
    file: path,
    book,
    pages,
    original,
    source: { ...source, file: name },
  }));
}
