import { realpathSync, statSync } from 'node:fs';
import { compareNames, numbersFrom } from '../../../policy/scan-name.ts';
import { getBook } from '../../research/books.ts';
import type { ImageSource } from '../../research/image-source.ts';
import type { Research } from '../../research/research.ts';
import { missingNumbers } from '../../research/asked-numbers.ts';
import { fileArrivals } from './filing.ts';
import type { Filing } from './filing.ts';
import { arrivalsOf, assign, numberInOrder, numbersOfLeftover, numbersOfNames } from './numbering.ts';
import type { Numbering } from './numbering.ts';
import { readFiles } from './reading.ts';
import type { FoundFile, OnProgress } from './reading.ts';
import { unreadable } from './refusal.ts';
import type { Refusal } from './refusal.ts';
import { withStage } from './staging.ts';

export interface GivenFile {
  path: string;
  name: string;
  /** One for each page, or only that of the first. Without any, the name decides. */
  numbers: string[];
}

interface Addition {
  book: number;
  files: readonly GivenFile[];
  /** Whose word the numbers are that come with the files. */
  givenBy: 'human' | 'claim';
  replace: boolean;
  source: Omit<ImageSource, 'time'>;
  /** The numbers that files without one take, in order. Otherwise they need the exact count of the missing. */
  inOrderOf?: readonly string[];
}

function find(files: readonly GivenFile[]): {
  found: (GivenFile & FoundFile)[];
  absent: (GivenFile & { refusal: Refusal })[];
} {
  const found = [];
  const absent = [];
  for (const file of files) {
    try {
      // Whoever names a link means its target.
      found.push({ ...file, target: realpathSync(file.path), stats: statSync(file.path) });
    } catch (error) {
      absent.push({ ...file, refusal: unreadable(error) });
    }
  }
  return { found, absent };
}

/** Files what the human has picked. Their files stay where they are. */
export async function addFiles(
  research: Research,
  addition: Addition,
  onProgress?: OnProgress,
): Promise<Filing> {
  const book = getBook(research, addition.book).id;
  const { found, absent } = find(addition.files);
  return withStage(research, async (stage) => {
    const { sound, unsound } = await readFiles(stage, found, onProgress);
    const numbering: Numbering<(typeof sound)[number]> = { numbered: new Map(), refused: [] };
    const numbersOfName = numbersOfNames(research, book);
    const unnamed = sound.filter((file) => {
      const [first, ...more] = file.numbers;
      const given =
        first !== undefined && (more.length > 0 ? file.numbers : numbersFrom(first, file.pages.length));
      const named = numbersOfName(file);
      const nameBearsOut = given && addition.givenBy === 'claim' && named?.numbers.join() === given.join();
      const numbers =
        given && !nameBearsOut
          ? { numbers: given, numberedBy: addition.givenBy }
          : (named ?? numbersOfLeftover(research, book, file));
      if (numbers) assign(numbering, file, numbers);
      return !numbers;
    });
    numberInOrder(
      numbering,
      unnamed.sort((one, other) => compareNames(one.name, other.name)),
      {
        missing: addition.inOrderOf ?? missingNumbers(research, book),
        unsound: [...absent, ...unsound],
        exact: !addition.inOrderOf,
      },
    );

    const arrivals = arrivalsOf(numbering, book, { ...addition.source, time: research.time() });
    const filing = await fileArrivals(research, stage, arrivals, addition.replace ? 'replace' : 'refuse');
    const broken = [...absent, ...unsound].map((file) => file.refusal.of(file.path));
    return { ...filing, refused: [...broken, ...numbering.refused, ...filing.refused] };
  });
}
