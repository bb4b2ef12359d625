import { formatNumbers } from '../../../policy/image-number.ts';
import { matcherFor } from '../../../policy/typed-text.ts';
import { excerpt } from '../../../policy/words.ts';
import type {
  MENDING_METHODS,
  RecordKind,
  RecordView,
  ResearchToMend,
} from '../../../protocol/mending-methods.ts';
import type { Result } from '../../../protocol/rpc.ts';
import { listBooks } from '../../research/books.ts';
import { changeJson, listChanges } from '../../research/changes.ts';
import { coverageOf } from '../../research/coverage.ts';
import { checkFiles } from '../../research/file-check.ts';
import { flagsJson } from '../../research/flags.ts';
import { formatId } from '../../research/ids.ts';
import { listImages, savedCounts, unconfirmedNumbers } from '../../research/images.ts';
import { evidenceOf } from '../../../policy/numbered-by.ts';
import type { Research } from '../../research/research.ts';
import { listSearches } from '../../research/searches.ts';
import { booksOfTask, listTasks } from '../../research/tasks.ts';

/** So many fit in a message to the browser, however long their texts. */
const [MOST_FLAGS, MOST_CHANGES, MOST_RECORDS, MOST_ASIDE] = [20, 10, 20, 100];

type Answer<Name extends keyof typeof MENDING_METHODS> = Result<typeof MENDING_METHODS, Name>;

export function researchToMend(research: Research): ResearchToMend {
  const flags = flagsJson(research);
  return {
    research: research.dir,
    name: research.name,
    flags: flags.slice(0, MOST_FLAGS).map((flag) => ({
      ...flag,
      text: excerpt(flag.text, 300),
      result: flag.result && excerpt(flag.result, 300),
      images: excerpt(flag.images, 300),
    })),
    flagged: flags.length,
    changes: listChanges(research, MOST_CHANGES).map(changeJson),
  };
}

const RECORDS: Record<RecordKind, (research: Research) => RecordView[]> = {
  book(research) {
    const counts = savedCounts(research);
    return listBooks(research).map(({ id, title, callNumber, place, years, count, url }) => ({
      ...{ id: formatId('B', id), title, state: null, images: counts.get(id) ?? 0 },
      fields: {
        title,
        callNumber: callNumber ?? '',
        place: place ?? '',
        years: years ?? '',
        count: String(count ?? ''),
        url: url ?? '',
      },
    }));
  },
  task: (research) =>
    listTasks(research).map(({ id, what, state }) => ({
      ...{ id: formatId('T', id), title: what, state, images: 0 },
      fields: {
        what,
        where: booksOfTask(research, id)
          .map((book) => formatId('B', book))
          .join(', '),
      },
    })),
  search: (research) =>
    listSearches(research).map(({ id, query, result, book, numbers, note }) => ({
      ...{ id: formatId('Q', id), title: query, state: result, images: 0 },
      fields: {
        ...{ query, result, note: note ?? '' },
        images: book === null ? '' : [formatId('B', book), formatNumbers(numbers)].filter(Boolean).join(':'),
      },
    })),
};

export function recordsToMend(
  research: Research,
  kind: RecordKind,
  search: string,
): Answer<'mending.records'> {
  const matches = matcherFor(search);
  const matching = RECORDS[kind](research).filter(({ id, fields }) =>
    matches([id, ...Object.values(fields)].join(' ')),
  );
  return { records: matching.slice(-MOST_RECORDS).reverse(), matching: matching.length };
}

export function bookToMend(research: Research, book: number): Answer<'mending.book'> {
  const { searched, savedOnly } = coverageOf(research, book);
  const wholes = listImages(research, book).filter(({ region }) => region === null);
  const held = wholes.filter(({ superseded }) => superseded === null);
  const aside = wholes
    .filter(({ superseded }) => superseded !== null)
    .sort((one, other) => (other.superseded ?? '').localeCompare(one.superseded ?? ''));
  return {
    numbers: held.map(({ number }) => number),
    unconfirmed: unconfirmedNumbers(research, book),
    faulty: held.flatMap(({ number, fault }) => (fault ? number : [])),
    aside: aside.slice(0, MOST_ASIDE).map(({ number, sha256 }) => ({ number, sha256 })),
    ...{ searched, savedOnly },
  };
}

export function imageToMend(research: Research, book: number, number: string): Answer<'mending.image'> {
  const image = checkFiles(research, { book, numbers: [number] }).find(({ region }) => region === null);
  if (!image) return null;
  const books = listBooks(research).map(({ id, title }) => ({
    id: formatId('B', id),
    title: excerpt(title, 80),
  }));
  return { sha256: image.sha256, confirmed: evidenceOf(image).confirmed, fault: image.fault ?? null, books };
}
