import { formatNumbers } from '../../policy/image-number.ts';
import { bookJson, bookOnRecord } from './books.ts';
import { checkFiles } from './file-check.ts';
import { findJson } from './find-view.ts';
import type { FindJson } from './find-view.ts';
import { listFinds } from './finds.ts';
import { formatId } from './ids.ts';
import { heldNumbers, imageId, unconfirmedNumbers } from './images.ts';
import { readingsOf } from './readings.ts';
import type { Research } from './research.ts';
import { listSearches, searchJson } from './searches.ts';
import type { SearchJson } from './searches.ts';
import { booksOfTask, getTask, listTasks, notesOf } from './tasks.ts';
import type { Note, Task } from './tasks.ts';
import { progressOf, waitOf, waitsForBook } from './waits.ts';
import type { Wait } from './waits.ts';

export interface WaitJson extends Pick<Wait, 'kind' | 'url' | 'since' | 'problems' | 'heldBack'> {
  recordset: string | null;
  on: string | null;
  folder: string | null;
  saved: string[];
  /** Those of the saved whose number is unconfirmed. */
  unconfirmed: string[];
  missing: string[];
}

export interface TaskJson extends Omit<Task, 'id'> {
  id: string;
  where: string[];
  wait: WaitJson | null;
  /** Of a finished task: the images that it rested on and that have changed since, such as `B0001:41`. */
  changed: string[];
}

type HeldIn = (book: number | null) => ReadonlySet<string>;

/** Many tasks may wait on one book. For one listing, its images are read once. */
export function heldNumbersOnce(research: Research): HeldIn {
  const known = new Map<number | null, ReadonlySet<string>>();
  return (book) => {
    if (book !== null && !known.has(book))
      checkFiles(
        research,
        { book, numbers: waitsForBook(research, book).flatMap(({ numbers }) => numbers) },
        'presence',
      );
    const held = known.get(book) ?? (book === null ? new Set<string>() : heldNumbers(research, book));
    known.set(book, held);
    return held;
  };
}

export function waitProgress(
  research: Research,
  wait: Wait,
  heldIn: HeldIn,
): Pick<WaitJson, 'saved' | 'unconfirmed' | 'missing'> {
  const { saved, missing } = progressOf(wait, heldIn(wait.book));
  const doubtful = new Set(
    wait.book === null || saved.length === 0 ? [] : unconfirmedNumbers(research, wait.book),
  );
  return { saved, unconfirmed: saved.filter((number) => doubtful.has(number)), missing };
}

function waitJson(research: Research, wait: Wait, heldIn: HeldIn): WaitJson {
  const { kind, url, since, problems, heldBack } = wait;
  return {
    kind,
    recordset: wait.book === null ? null : formatId('B', wait.book),
    ...waitProgress(research, wait, heldIn),
    folder: wait.folder === null ? null : research.path(wait.folder),
    url,
    on: wait.about,
    since,
    problems,
    heldBack,
  };
}

export function taskJson(research: Research, task: Task, heldIn = heldNumbersOnce(research)): TaskJson {
  const wait = task.state === 'waiting' ? waitOf(research, task.id) : undefined;
  const readings = task.state === 'done' ? readingsOf(research, { kind: 'task', id: task.id }) : [];
  return {
    ...task,
    id: formatId('T', task.id),
    where: booksOfTask(research, task.id).map((book) => formatId('B', book)),
    wait: wait ? waitJson(research, wait, heldIn) : null,
    changed: readings.filter(({ changed }) => changed).map(imageId),
  };
}

export function tasksJson(research: Research): TaskJson[] {
  const heldIn = heldNumbersOnce(research);
  return listTasks(research).map((task) => taskJson(research, task, heldIn));
}

interface TaskInFull extends TaskJson {
  recordsets: ReturnType<typeof bookJson>[];
  notes: Note[];
  searches: SearchJson[];
  finds: FindJson[];
  images: { recordset: string; numbers: string; unconfirmed: string }[];
}

/** The books that it works in, or has waited for. */
function booksAround(research: Research, id: number): Set<number> {
  const waitedOn = research.db.all<{ book: number }>(
    'SELECT book FROM waits JOIN books ON books.id = book WHERE task = ? AND removed IS NULL',
    id,
  );
  return new Set([...booksOfTask(research, id), ...waitedOn.map((wait) => wait.book)]);
}

/** Whether its books hold an image that none of its searches names. Reading that takes no browser. */
export function hasUnreadImages(research: Research, id: number): boolean {
  const searches = listSearches(research).filter(({ task }) => task === id);
  return [...booksAround(research, id)].some((book) => {
    const read = new Set(
      searches
        .flatMap((search) =>
          search.book === book ? readingsOf(research, { kind: 'search', id: search.id }) : [],
        )
        .flatMap(({ number, changed }) => (changed ? [] : number)),
    );
    return [...heldNumbers(research, book)].some((number) => !read.has(number));
  });
}

/** With its notes, and every search and image of its books, so that nothing is asked for twice. */
export function taskInFull(research: Research, id: number): TaskInFull {
  const task = getTask(research, id);
  const books = booksAround(research, id);
  for (const book of books) checkFiles(research, { book }, 'presence');
  const searches = listSearches(research).filter(
    (search) => search.task === id || (search.book !== null && books.has(search.book)),
  );
  const images = [...books]
    .map((book) => ({
      recordset: formatId('B', book),
      numbers: formatNumbers([...heldNumbers(research, book)]),
      unconfirmed: formatNumbers(unconfirmedNumbers(research, book)),
    }))
    .filter(({ numbers }) => numbers !== '');
  return {
    ...taskJson(research, task),
    recordsets: [...books].map((book) => bookJson(bookOnRecord(research, book))),
    notes: notesOf(research, id),
    searches: searches.map((search) => searchJson(research, search)),
    finds: listFinds(research)
      .filter(({ task }) => task === id)
      .map((find) => findJson(research, find)),
    images,
  };
}
