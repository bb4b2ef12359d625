import { step, tell } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError, usageError } from '../../protocol/errors.ts';

const KINDS = {
  T: { noun: 'task', list: step('task.list') },
  B: { noun: 'book', list: step('recordset.list') },
  R: { noun: 'archive', list: step('repo.list') },
  Q: { noun: 'search', list: step('search.list') },
  F: { noun: 'find', list: step('find.list') },
  C: { noun: 'change', list: step('changes') },
};
type IdKind = keyof typeof KINDS;

export function formatId(kind: IdKind, id: number): string {
  return kind + String(id).padStart(4, '0');
}

/** `T0001`, `T1` and `t1` are one id. */
export function parseId(kind: IdKind, text: string): number {
  const digits = new RegExp(`^${kind}(\\d{1,9})$`, 'i').exec(text.trim())?.[1];
  if (digits !== undefined) return Number(digits);
  const { noun, list } = KINDS[kind];
  throw usageError(
    `"${excerpt(text, 40)}" is no ${noun} id, such as ${formatId(kind, 1)}.`,
    tell`See: ${list}`,
  );
}

export function found<Row>(kind: IdKind, id: number, row: Row | undefined): Row {
  if (row !== undefined) return row;
  const { noun, list } = KINDS[kind];
  throw new StromError(
    'not-found',
    `This research has no ${noun} ${formatId(kind, id)}.`,
    tell`See: ${list}`,
  );
}
