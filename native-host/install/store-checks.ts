import { step, tell } from '../../policy/advice.ts';
import { failureOf } from '../../protocol/errors.ts';
import { copyFoldersOf } from '../platform/home.ts';
import { localTime } from '../platform/local-time.ts';
import { bestCopy, readCopy } from '../store/best-copy.ts';
import type { Database } from '../store/database.ts';
import { FRESH_RULES, isLoss, RESTORE_RULES } from '../store/lost-rules.ts';
import type { Machine } from '../store/machine.ts';
import { listCopies } from '../store/rules-copies.ts';
import { stoppedSince } from '../store/stop.ts';
import { broken, failed, fine, note } from './check.ts';
import type { Check } from './check.ts';

export function databaseCheck(name: string, db: Database, where: string): Check {
  db.requireSound();
  // A locked store can still be read, so only the wish to write shows the lock.
  db.transaction(() => undefined);
  return fine(name, `Sound, in ${where}.`);
}

/** The computer's store does not open. Where a copy would mend that, this names it. */
export function storeFailure(home: string, error: unknown): Check {
  if (!isLoss(error)) return failed('Store', error);
  const { code, message } = failureOf(error);
  const best = bestCopy(home);
  if (!best)
    return broken(
      'Store',
      code,
      `${message} No sound copy of the rules is left.`,
      tell`To start without them: ${FRESH_RULES}`,
    );
  const which = best.isLatest ? 'The rules as they last were' : 'The last copy is damaged, but earlier rules';
  return broken(
    'Store',
    code,
    `${message} ${which}, of ${localTime(best.copy.wall)}, are in ${best.file.path}.`,
    tell`To put them back: ${RESTORE_RULES}; or, to start without them: ${FRESH_RULES}`,
  );
}

/** Says nothing while the latest rules have a sound copy in both places. */
export function copiesChecks({ home }: Machine): Check[] {
  const copies = listCopies(home);
  const latest = copies.filter((copy) => copy.edition === copies[0]?.edition && readCopy(copy));
  const lacking = copyFoldersOf(home).filter((folder) => !latest.some((copy) => copy.folder === folder));
  if (lacking.length === 0 || copies[0]?.edition === 0) return [];
  const hint = 'Check that you may write there. The next change of a rule makes a new one.';
  return [
    note(
      'Copy of the rules',
      'missing',
      `There is no sound copy of the rules in ${lacking.join(' or ')}.`,
      hint,
    ),
  ];
}

/** Says nothing while the agent may work. A Stop is the human's wish, so nothing is broken. */
export function stopChecks(home: string): Check[] {
  const since = stoppedSince(home);
  if (since === undefined) return [];
  const message = `The agent has been stopped since ${localTime(since)}. It reaches no archive, and no run starts.`;
  return [note('Stop', 'stopped', message, tell`To let it work again: ${step('resume')}`)];
}
