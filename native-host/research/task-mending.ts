import { formatNumbers } from '../../policy/image-number.ts';
import type { Author } from './author.ts';
import type { Scope } from './changes.ts';
import { waitAgainFor } from './following.ts';
import { formatId } from './ids.ts';
import { lowerFlag, readingsOf } from './readings.ts';
import type { Reader } from './readings.ts';
import type { Research } from './research.ts';
import { listSearches } from './searches.ts';
import { addNote, getTask, notesOf } from './tasks.ts';
import type { NoteOrigin, Task } from './tasks.ts';

function searchesOf(research: Research, task: number): number[] {
  return listSearches(research).flatMap((search) => (search.task === task ? search.id : []));
}

/** All that a change of a task may touch. */
export function scopesOfTask(research: Research, id: number): Scope[] {
  return [
    ['tasks', 'id', [id]],
    ['task_books', 'task', [id]],
    ['waits', 'task', [id]],
    ['readings', 'search', searchesOf(research, id)],
  ];
}

/** Whether the human wrote it, or has written on it. One of unknown origin is taken to be theirs. */
export function isHumansTask(research: Research, { id, author }: Task): boolean {
  return (
    author !== 'agent' ||
    notesOf(research, id).some(({ origin }) => origin === 'terminal' || origin === 'page')
  );
}

export function editTask({ db }: Research, { id, what }: Task, author: Author): void {
  db.run(
    "UPDATE tasks SET what = ?, author = iif(? = 'human', 'human', author) WHERE id = ?",
    what,
    author,
    id,
  );
}

/** Its wait ends. Its searches and images stay. */
export function removeTask(research: Research, id: number): void {
  const time = research.time();
  research.db.run('UPDATE waits SET ended = ? WHERE task = ? AND ended IS NULL', time, id);
  research.db.run('UPDATE tasks SET removed = ? WHERE id = ?', time, id);
}

/**
 * Opens a task again, and notes for the agent what is to be read anew. Says whether it waits, which it does
 * where an image that it had waited for is gone.
 */
export function reopenTask(research: Research, id: number, origin: NoteOrigin): boolean {
  const { result, state } = getTask(research, id);
  const searches = searchesOf(research, id).map((search): Reader => ({ kind: 'search', id: search }));
  const readers: Reader[] = state === 'done' ? [{ kind: 'task', id }, ...searches] : searches;
  const changed = readers.flatMap((reader) => readingsOf(research, reader)).filter((each) => each.changed);
  const byBook = [...new Set(changed.map(({ book }) => book))].map((book) => ({
    book,
    numbers: [...new Set(changed.flatMap((each) => (each.book === book ? each.number : [])))],
  }));
  const named = byBook.map(({ book, numbers }) => `${formatId('B', book)}:${formatNumbers(numbers)}`);
  const sentences = [
    state === 'done' && 'Reopened.',
    named.length > 0 &&
      `Read again, since these are no longer the pictures that were read: ${named.join('; ')}.`,
    state === 'done' && result !== null && `Earlier result: ${result}`,
  ].filter(Boolean);
  if (sentences.length > 0) addNote(research, id, origin, sentences.join(' '));
  research.db.run('UPDATE tasks SET done = NULL, result = NULL WHERE id = ?', id);
  for (const search of searches) lowerFlag(research, search);
  return byBook.flatMap(({ book, numbers }) => waitAgainFor(research, book, numbers, id)).length > 0;
}
