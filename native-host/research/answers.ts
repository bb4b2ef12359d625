import { step, tell } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError } from '../../protocol/errors.ts';
import type { WaitRef } from '../../protocol/waiting-methods.ts';
import type { Caller } from './caller.ts';
import { formatId, parseId } from './ids.ts';
import type { Research } from './research.ts';
import { getTask, getUnfinishedTask } from './tasks.ts';
import type { NoteOrigin } from './tasks.ts';
import { endWait, waitOf } from './waits.ts';
import type { Wait } from './waits.ts';

export function isPutToHuman({ kind }: Wait): boolean {
  return kind === 'check' || kind === 'decision';
}

function subjectOf(research: Research, task: number): string {
  return `${formatId('T', task)} ${excerpt(getTask(research, task).what)}`;
}

function waitChanged(task: number): StromError {
  const id = formatId('T', task);
  return new StromError(
    'wait-changed',
    `${id} no longer waits for this, so nothing was changed.`,
    tell`See: ${step('task.show', { task: id })}`,
  );
}

/** The wait that a page or a menu showed, unless the task has since gone on to something else. */
export function shownWait(research: Research, shown: Pick<WaitRef, 'task' | 'wait'>): Wait {
  const task = parseId('T', shown.task);
  const wait = waitOf(research, task);
  if (wait?.id === shown.wait) return wait;
  throw waitChanged(task);
}

/** Returns the task with the human's answer or, without one, on their word that it is done. */
export function answerWait(
  research: Research,
  wait: Pick<Wait, 'id' | 'task'>,
  answer: string | null,
  origin: NoteOrigin,
): void {
  const note = answer === null ? 'The human ended the wait.' : `The human answered: ${answer}`;
  if (!endWait(research, wait, origin, note)) throw waitChanged(wait.task);
}

/** Anyone may take up again a wait whose end can be seen. The others, and every answer, are the human's. */
export async function wakeTask(
  research: Research,
  task: number,
  answer: string | null,
  origin: NoteOrigin,
  confirm: Caller['confirm'],
): Promise<void> {
  getUnfinishedTask(research, task);
  const wait = waitOf(research, task);
  const id = formatId('T', task);
  if (!wait)
    throw new StromError(
      'not-waiting',
      `${id} is open and waits for nothing.`,
      tell`To add a note: ${step('task.note', { task: id }, { text: '"<text>"' })}`,
    );

  if (answer === null && !isPutToHuman(wait) && (wait.kind !== 'images' || wait.numbers.length > 0)) {
    if (!endWait(research, wait, origin, 'The wait was given up, without an answer.'))
      throw waitChanged(task);
    return;
  }
  const subject = subjectOf(research, task);
  await confirm([
    { topic: answer === null ? 'endWait' : 'answer', subject, value: answer ?? wait.url ?? '' },
  ]);
  answerWait(research, wait, answer, 'terminal');
}

/** Makes a change that ends the task's wait. If that was put to the human, they must agree first. */
export async function endingWait<T>(
  research: Research,
  task: number,
  confirm: Caller['confirm'],
  change: () => T,
): Promise<T> {
  const before = waitOf(research, task);
  if (before && isPutToHuman(before)) {
    await confirm([{ topic: 'endWait', subject: subjectOf(research, task), value: before.url ?? '' }]);
  }
  return research.db.transaction(() => {
    const now = waitOf(research, task);
    if (now && isPutToHuman(now) && now.id !== before?.id) throw waitChanged(task);
    return change();
  });
}
