import { isDeepStrictEqual } from 'node:util';
import { excerpt } from '../../policy/words.ts';
import type { Change as Consent } from '../../protocol/consent.ts';
import { StromError } from '../../protocol/errors.ts';
import type { ChangeAction } from '../../protocol/mending-methods.ts';
import { authorOf } from '../research/author.ts';
import type { Author } from '../research/author.ts';
import type { Caller } from '../research/caller.ts';
import { recordChange } from '../research/changes.ts';
import type { Scope } from '../research/changes.ts';
import type { Followed } from '../research/following.ts';
import { formatId } from '../research/ids.ts';
import { listFlags } from '../research/readings.ts';
import { tidyNames } from '../research/tidy.ts';

const TOPICS: Record<ChangeAction, Consent['topic']> = {
  move: 'moveImages',
  swap: 'swapImages',
  withdraw: 'withdrawImages',
  restore: 'restoreImages',
  confirm: 'confirmImages',
  edit: 'changeRecord',
  reopen: 'changeRecord',
  keep: 'keepRecord',
  reject: 'rejectFind',
  remove: 'removeRecord',
  mark: 'changeMark',
  unmark: 'removeMark',
};

/** What is to be changed, as the research stands. It is plain data, so that two can be compared. */
export interface Plan {
  action: ChangeAction;
  subject: string;
  value: string;
  /** It touches what the human filed, wrote or confirmed. */
  isHumans: boolean;
  /** What the human is asked, where the action alone does not say it. */
  topic?: Consent['topic'];
  scopes: Scope[];
}

export interface MendedJson {
  /** What to undo. Null where nothing has changed. */
  change: string | null;
  /** The tasks that now have their images, and those that wait again. */
  woken: string[];
  waiting: string[];
  /** The searches and finished tasks that rested on what has just changed. */
  flagged: string[];
}

/** The one way to mend: with the human's consent where it is theirs, in one transaction, and so that it can be undone. */
export async function mend<Full extends Plan>(
  caller: Caller,
  makePlan: () => Full,
  apply: (plan: Full, author: Author) => Partial<Followed> | undefined,
): Promise<{ plan: Full; mended: MendedJson }> {
  const research = caller.research();
  const plan = makePlan();
  const { action, subject } = plan;
  const value = excerpt(plan.value, 300);
  const asks = plan.isHumans && caller.presence !== 'human';
  await caller.confirm(asks ? [{ topic: plan.topic ?? TOPICS[action], subject, value }] : []);
  const author = asks ? 'human' : authorOf(caller);

  const mended = research.db.transaction(() => {
    if (!isDeepStrictEqual(makePlan(), plan))
      throw new StromError(
        'changed-since',
        `${subject} has just changed, so nothing was done.`,
        'Look at it again.',
      );
    const before = new Set(listFlags(research).map((flag) => JSON.stringify(flag)));
    let followed: Partial<Followed> | undefined;
    const change = recordChange(research, { author, action, subject, value }, plan.scopes, () => {
      followed = apply(plan, author);
    });
    const tasks = (ids: number[] = []): string[] => ids.map((id) => formatId('T', id));
    const flagged = listFlags(research)
      .filter((flag) => !before.has(JSON.stringify(flag)))
      .map(({ kind, id }) => formatId(kind === 'task' ? 'T' : 'Q', id));
    return { change, woken: tasks(followed?.woken), waiting: tasks(followed?.waiting), flagged };
  });
  tidyNames(research);
  return { plan, mended };
}
