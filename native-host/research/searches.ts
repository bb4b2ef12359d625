import type { SEARCH_RESULTS } from '../../protocol/mending-methods.ts';
import type { Author } from './author.ts';
import { getBook } from './books.ts';
import { formatId, found } from './ids.ts';
import { noteReadings, readingsOf } from './readings.ts';
import type { Research } from './research.ts';
import { getTask } from './tasks.ts';

/** What was sought, in which images, and what came of it. */
export interface Search {
  id: number;
  query: string;
  result: (typeof SEARCH_RESULTS)[number];
  task: number | null;
  book: number | null;
  numbers: string[];
  note: string | null;
  time: string;
  /** The human has read these images themselves, whether they are filed or not. */
  readByHuman: boolean;
  /** Null where it is not known. */
  author: Author | null;
}

function select(research: Research, where: string, ...values: number[]): Search[] {
  const sql = `SELECT id, query, result, task, book, numbers, note, time, read_by_human AS readByHuman, author
    FROM searches WHERE removed IS NULL AND ${where} ORDER BY id`;
  return research.db
    .all<Omit<Search, 'numbers' | 'readByHuman'> & { numbers: string; readByHuman: number }>(sql, ...values)
    .map((row) => ({
      ...row,
      numbers: JSON.parse(row.numbers) as string[],
      readByHuman: row.readByHuman === 1,
    }));
}

export const listSearches = (research: Research): Search[] => select(research, '1');
export const getSearch = (research: Research, id: number): Search =>
  found('Q', id, select(research, 'id = ?', id)[0]);

/** Adds a search, or with an id changes it. It rests on the pictures that its numbers had when they were first named. */
export function storeSearch(
  research: Research,
  search: Omit<Search, 'id' | 'time'> & { id?: number },
): Search {
  const { db } = research;
  const { query, result, task, book, numbers, note, readByHuman, author } = search;
  return db.transaction(() => {
    const before = search.id === undefined ? undefined : getSearch(research, search.id);
    if (task !== null && task !== before?.task) getTask(research, task);
    if (book !== null && book !== before?.book) getBook(research, book);
    const added = db.run(
      `INSERT INTO searches (id, query, result, task, book, numbers, note, time, read_by_human, author)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET query = excluded.query,
         result = excluded.result, task = excluded.task, book = excluded.book, numbers = excluded.numbers,
         note = excluded.note, read_by_human = excluded.read_by_human, author = excluded.author`,
      ...[search.id ?? null, query, result, task, book, JSON.stringify(numbers), note, research.time()],
      ...[Number(readByHuman), author],
    );
    const id = search.id ?? added.id;
    const earlier = new Set(before?.book === book ? before.numbers : []);
    db.run(
      'DELETE FROM readings WHERE search = ? AND (book IS NOT ? OR number NOT IN (SELECT value FROM json_each(?)))',
      ...[id, book, JSON.stringify(numbers)],
    );
    const fresh = numbers.filter((number) => !earlier.has(number));
    if (book !== null) noteReadings(research, { kind: 'search', id }, book, fresh);
    return getSearch(research, id);
  });
}

export function removeSearch(research: Research, id: number): void {
  research.db.run(
    'UPDATE searches SET removed = ? WHERE id = ?',
    research.time(),
    getSearch(research, id).id,
  );
}

export interface SearchJson extends Pick<Search, 'query' | 'result' | 'note' | 'time' | 'readByHuman'> {
  id: string;
  task: string | null;
  recordset: string | null;
  images: string[];
  /** Those of them that may have been other pages than their numbers say. */
  unconfirmed: string[];
  /** Those that were not filed when it was recorded, and that the human has not read either. */
  unseen: string[];
  /** Those whose picture has since been moved, withdrawn or replaced. */
  changed: string[];
}

export function searchJson(research: Research, search: Search): SearchJson {
  const { id, query, result, task, book, numbers, note, time, readByHuman } = search;
  const readings = readingsOf(research, { kind: 'search', id });
  const read = new Set(readings.map(({ number }) => number));
  return {
    id: formatId('Q', id),
    ...{ query, result, note, time, readByHuman },
    task: task === null ? null : formatId('T', task),
    recordset: book === null ? null : formatId('B', book),
    images: numbers,
    unconfirmed: readings.flatMap(({ number, unconfirmed }) => (unconfirmed ? number : [])),
    unseen: readByHuman ? [] : numbers.filter((number) => !read.has(number)),
    changed: readings.flatMap(({ number, changed }) => (changed ? number : [])),
  };
}

/** The images that a search has really covered. */
export function countedIn({ result, images, unseen, changed }: SearchJson): string[] {
  const not = new Set([...unseen, ...changed]);
  return result === 'inconclusive' ? [] : images.filter((number) => !not.has(number));
}
