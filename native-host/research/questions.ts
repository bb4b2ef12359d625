import type { Research } from './research.ts';
import { addTask, getTask } from './tasks.ts';
import type { Task } from './tasks.ts';
import { startWait } from './waits.ts';

/** A request that waits from the start, so that the human finds it under "What waits" and can answer it. */
export function addQuestion(research: Research, what: string, books: number[]): Task {
  return research.db.transaction(() => {
    const { id } = addTask(research, what, 'request', books);
    startWait(research, id, { kind: 'decision', book: null, numbers: [], url: null, about: null });
    return getTask(research, id);
  });
}
