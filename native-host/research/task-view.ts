import { formatId } from './ids.ts';
import { heldNumbers } from './images.ts';
import type { Research } from './research.ts';
import { listSearches, searchJson } from './searches.ts';
import type { SearchJson } from './searches.ts';
import { booksOfTask, getTask, notesOf } from './tasks.ts';
import type { Note, Task } from './tasks.ts';
import { progressOf, waitOf } from './waits.ts';
import type { Wait } from './waits.ts';

export interface WaitJson extends Pick<Wait, 'kind' | 'url' | 'since' | 'problems' | 'heldBack'> {
  recordset: string | null;
  on: string | null;
  folder: string | null;
  saved: string[];
  missing: string[];
}

export interface TaskJson extends Omit<Task, 'id'> {
  id: string;
  where: string[];
  wait: WaitJson | null;
}

export function waitJson(research: Research, wait: Wait, held?: ReadonlySet<string>): WaitJson {
  const { kind, url, since, problems, heldBack } = wait;
  return {
    kind,
    recordset: wait.book === null ? null : formatId('B', wait.book),
    ...progressOf(wait, held ?? (wait.book === null ? new Set() : heldNumbers(research, wait.book))),
    folder: wait.folder === null ? null : research.path(wait.folder),
    url,
    on: wait.about,
    since,
    problems,
    heldBack,
  };
}

export function taskJson(research: Research, task: Task): TaskJson {
  const wait = task.state === 'waiting' ? waitOf(research, task.id) : undefined;
  return {
    ...task,
    id: formatId('T', task.id),
    where: booksOfTask(research, task.id).map((book) => formatId('B', book)),
    wait: wait ? waitJson(research, wait) : null,
  };
}

/** With its notes, and every search of the task or in its books, so that nothing is read twice. */
export function taskInFull(
  research: Research,
  id: number,
): TaskJson & { notes: Note[]; searches: SearchJson[] } {
  const task = getTask(research, id);
  const books = [...booksOfTask(research, id), waitOf(research, id)?.book];
  const searches = listSearches(research).filter(
    (search) => search.task === id || (search.book !== null && books.includes(search.book)),
  );
  return { ...taskJson(research, task), notes: notesOf(research, id), searches: searches.map(searchJson) };
}
