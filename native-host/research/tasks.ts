import { ADD_TASK, step, tell } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import type { Author } from './author.ts';
import { getBook } from './books.ts';
import { formatId, found } from './ids.ts';
import { noteReadingsOfTask } from './readings.ts';
import type { Research } from './research.ts';

export const TASK_TYPES = ['search', 'story', 'request'] as const;
export const TASK_STATES = ['open', 'waiting', 'done'] as const;

export interface Task {
  id: number;
  what: string;
  type: (typeof TASK_TYPES)[number];
  state: (typeof TASK_STATES)[number];
  created: string;
  result: string | null;
  /** Null where it is not known. */
  author: Author | null;
}

/** `strom` wrote it, or it was typed in a `terminal`, by the `agent` or on the extension's `page`. */
export type NoteOrigin = 'strom' | 'terminal' | 'agent' | 'page';

export interface Note {
  time: string;
  origin: NoteOrigin;
  text: string;
}

const SELECT = `SELECT id, what, type, created, result, author, CASE WHEN done IS NOT NULL THEN 'done'
  WHEN EXISTS (SELECT 1 FROM waits WHERE task = tasks.id AND ended IS NULL) THEN 'waiting' ELSE 'open' END AS state
  FROM tasks WHERE removed IS NULL`;

export function listTasks(research: Research): Task[] {
  return research.db.all(`${SELECT} ORDER BY id`);
}

export function getTask(research: Research, id: number): Task {
  return found('T', id, research.db.get<Task>(`${SELECT} AND id = ?`, id));
}

/** Whether it is done or removed, as it may be at any moment of a run. */
export function isOver({ db }: Research, id: number): boolean {
  return !db.get('SELECT 1 FROM tasks WHERE id = ? AND done IS NULL AND removed IS NULL', id);
}

export function getUnfinishedTask(research: Research, id: number): Task {
  const task = getTask(research, id);
  if (task.state !== 'done') return task;
  throw new StromError(
    'task-done',
    `${formatId('T', id)} is done.`,
    tell`Take it up again: ${step('task.reopen', { task: formatId('T', id) })}\nOr add a new task: ${ADD_TASK}`,
  );
}

export function addTask(
  research: Research,
  what: string,
  type: Task['type'],
  books: number[],
  author: Author = 'agent',
): Task {
  return research.db.transaction(() => {
    const sql = 'INSERT INTO tasks (what, type, created, author) VALUES (?, ?, ?, ?)';
    const { id } = research.db.run(sql, what, type, research.time(), author);
    setBooksOfTask(research, id, books);
    return getTask(research, id);
  });
}

export function setBooksOfTask(research: Research, task: number, books: readonly number[]): void {
  research.db.run('DELETE FROM task_books WHERE task = ?', task);
  for (const book of books)
    research.db.run('INSERT OR IGNORE INTO task_books VALUES (?, ?)', task, getBook(research, book).id);
}

export function booksOfTask(research: Research, task: number): number[] {
  const sql = 'SELECT book FROM task_books WHERE task = ? ORDER BY book';
  return research.db.all<{ book: number }>(sql, task).map((row) => row.book);
}

export function onlyBookOf(research: Research, task: number): number | undefined {
  const books = booksOfTask(research, task);
  return books.length === 1 ? books[0] : undefined;
}

export function addNote(research: Research, task: number, origin: NoteOrigin, text: string): void {
  const sql = 'INSERT INTO notes (task, time, origin, text) VALUES (?, ?, ?, ?)';
  research.db.run(sql, task, research.time(), origin, text);
}

export function notesOf(research: Research, task: number): Note[] {
  return research.db.all('SELECT time, origin, text FROM notes WHERE task = ? ORDER BY id', task);
}

export function finishTask(research: Research, id: number, result: string | null): void {
  const { db } = research;
  db.transaction(() => {
    const time = research.time();
    db.run('UPDATE waits SET ended = ? WHERE task = ? AND ended IS NULL', time, id);
    const { result: earlier, state } = getTask(research, id);
    if (state !== 'done') noteReadingsOfTask(research, id);
    if (earlier !== null && result !== null && earlier !== result)
      addNote(research, id, 'strom', `Earlier result: ${earlier}`);
    db.run(
      'UPDATE tasks SET done = coalesce(done, ?), result = coalesce(?, result) WHERE id = ?',
      time,
      result,
      id,
    );
  });
}
