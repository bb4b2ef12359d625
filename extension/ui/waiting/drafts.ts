import { parseNumbers } from '../../../policy/image-number.ts';
import { compareNames, isIgnored, numberInName, stemOf } from '../../../policy/scan-name.ts';
import type { Problem, WaitingTask } from '../../../protocol/waiting-methods.ts';

/** A file that the human has picked and not yet filed. */
export interface Draft {
  file: File;
  /** As typed. Where it is empty, the host numbers the file's pages in the order of the missing. */
  numbers: string;
  /** Why it was refused at the last try. */
  problem?: Problem;
}

export type Remark = 'needsNumber' | 'twice' | 'notAsked';

/** Only the host, which opens it, learns how many pages such a file has. */
export function mayHavePages({ name, type }: Pick<File, 'name' | 'type'>): boolean {
  return /\.(?:pdf|tiff?)$/i.test(name) || ['application/pdf', 'image/tiff'].includes(type);
}

export function numbersOf({ numbers }: Pick<Draft, 'numbers'>): string[] {
  const parsed = parseNumbers(numbers);
  return 'numbers' in parsed ? parsed.numbers : [];
}

function named(file: File): string {
  const range = mayHavePages(file) && numbersOf({ numbers: stemOf(file.name) }).length > 1;
  return numberInName(file.name) ?? (range ? stemOf(file.name) : '');
}

/** Adds files, each with the number of its name or else the next missing one. */
export function withFiles(
  drafts: readonly Draft[],
  files: readonly File[],
  missing: readonly string[],
): Draft[] {
  const identity = ({ name, size, lastModified }: File): string => [name, size, lastModified].join();
  const known = new Set(drafts.map(({ file }) => identity(file)));
  const added = files
    .filter((file) => !isIgnored(file.name) && !known.has(identity(file)))
    .sort((one, other) => compareNames(one.name, other.name))
    .map((file) => ({ file, numbers: named(file) }));
  const all = [...drafts, ...added];
  if (all.some(({ file, numbers }) => mayHavePages(file) && numbersOf({ numbers }).length <= 1)) return all;

  const claimed = new Set(all.flatMap(numbersOf));
  const free = missing.filter((number) => !claimed.has(number));
  return [...drafts, ...added.map((draft) => ({ ...draft, numbers: draft.numbers || (free.shift() ?? '') }))];
}

/** What is wrong or odd about each draft's numbers. Only `notAsked` lets it be filed. */
export function remarksOn(
  drafts: readonly Draft[],
  task: Pick<WaitingTask, 'numbered' | 'saved' | 'missing'>,
): (Remark | undefined)[] {
  const asked = new Set([...task.saved, ...task.missing]);
  const claims = new Map<string, number>();
  for (const number of drafts.flatMap(numbersOf)) claims.set(number, (claims.get(number) ?? 0) + 1);
  const free = task.missing.filter((number) => !claims.has(number)).length;
  let blanks = 0;

  return drafts.map((draft) => {
    const numbers = numbersOf(draft);
    if (draft.numbers.trim() === '' && numberInName(draft.file.name) === undefined)
      return ++blanks > free ? 'needsNumber' : undefined;
    if (numbers.length === 0) return 'needsNumber';
    if (numbers.some((number) => claims.get(number) !== 1)) return 'twice';
    return task.numbered && numbers.some((number) => !asked.has(number)) ? 'notAsked' : undefined;
  });
}
