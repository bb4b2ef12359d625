import { getBook } from './books.ts';
import { formatId } from './ids.ts';
import { unconfirmedImages } from './images.ts';
import type { Research } from './research.ts';
import { getTask } from './tasks.ts';

export const SEARCH_RESULTS = ['found', 'negative', 'partial', 'inconclusive'] as const;

/** What was sought, in which images, and what came of it. */
interface Search {
  id: number;
  query: string;
  result: (typeof SEARCH_RESULTS)[number];
  task: number | null;
  book: number | null;
  numbers: string[];
  note: string | null;
  time: string;
}

export function listSearches(research: Research): Search[] {
  return research.db
    .all<Omit<Search, 'numbers'> & { numbers: string }>('SELECT * FROM searches ORDER BY id')
    .map((row) => ({ ...row, numbers: JSON.parse(row.numbers) as string[] }));
}

export function addSearch(research: Research, search: Omit<Search, 'id' | 'time'>): Search {
  const { query, result, task, book, numbers, note } = search;
  if (task !== null) getTask(research, task);
  if (book !== null) getBook(research, book);
  const time = research.time();
  const sql =
    'INSERT INTO searches (query, result, task, book, numbers, note, time) VALUES (?, ?, ?, ?, ?, ?, ?)';
  return {
    ...search,
    time,
    id: research.db.run(sql, query, result, task, book, JSON.stringify(numbers), note, time).id,
  };
}

export interface SearchJson extends Pick<Search, 'query' | 'result' | 'note' | 'time'> {
  id: string;
  task: string | null;
  recordset: string | null;
  images: string[];
  /** Those of them that may have been other pages than their numbers say. */
  unconfirmed: string[];
}

/** The doubt ends when the picture that was read is confirmed, and not when another takes its place. */
function unconfirmedIn(research: Research, { book, numbers, time }: Search): string[] {
  const doubtful = new Set(
    (book === null ? [] : unconfirmedImages(research, book))
      .filter(({ source, superseded }) => source.time <= time && (superseded ?? time) >= time)
      .map(({ number }) => number),
  );
  return numbers.filter((number) => doubtful.has(number));
}

export function searchJson(research: Research, search: Search): SearchJson {
  const { id, task, book, numbers, ...facts } = search;
  return {
    id: formatId('Q', id),
    ...facts,
    task: task === null ? null : formatId('T', task),
    recordset: book === null ? null : formatId('B', book),
    images: numbers,
    unconfirmed: unconfirmedIn(research, search),
  };
}
