import type { Request } from '../../policy/decision.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { bookSlot, cancelSlot, claimSlot, recordRefusal } from '../store/ledger.ts';
import type { Booking, SlotState } from '../store/ledger.ts';
import { noteAsked } from '../store/sessions.ts';
import { isStopped } from '../store/stop.ts';
import { judgeStored } from './judge.ts';
import { learnRobots } from './learn-robots.ts';
import { rememberDomain } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** While a request waits, the rules are looked at again this often. */
const RECHECK_MS = 1000;

export interface Admission {
  verdict: Verdict;
  /** The request's row in the ledger, unless it was refused or is not counted. */
  slot: number | undefined;
}

/** Judges a request and, in the same transaction, reserves its slot or records its refusal. */
export async function admit(
  requester: Requester,
  request: Request,
  booking: Omit<Booking, 'session'>,
): Promise<Admission> {
  const { machine, session } = requester;
  await learnRobots(requester, request);
  return machine.db.transaction(() => {
    const verdict = judgeStored(requester, request);
    if (verdict.outcome === 'deny') recordRefusal(machine, verdict, session);
    if (verdict.outcome === 'deny' || verdict.site === '' || request.uncounted)
      return { verdict, slot: undefined };

    rememberDomain(machine, new URL(verdict.url).hostname);
    const kind = verdict.code === 'terms-page' ? 'terms' : booking.kind;
    const slot = bookSlot(machine, verdict, { ...booking, kind, session });
    if (verdict.code === 'session-limit' && session)
      noteAsked(machine, session, verdict.site, booking.toolUse);
    return { verdict, slot };
  });
}

/**
 * Waits until the slot's request may leave. If a rule closes the site meanwhile or the caller gives
 * up, the slot is given back.
 */
export async function awaitSlot(
  requester: Requester,
  request: Request,
  slot: number,
  leaves: { as: Exclude<SlotState, 'reserved'>; signal?: AbortSignal | undefined },
): Promise<'go' | 'abandoned' | Verdict> {
  const { machine } = requester;
  for (let waited = false; ; waited = true) {
    const mayHaveChanged = waited || isStopped(machine.home);
    const verdict = mayHaveChanged ? judgeStored(requester, { ...request, uncounted: true }) : undefined;
    // The terms page's own slot is among the three of the day.
    const refused = verdict?.outcome === 'deny' && verdict.code !== 'terms-limit' ? verdict : undefined;
    if (refused || leaves.signal?.aborted) {
      cancelSlot(machine, slot);
      if (refused) recordRefusal(machine, refused, requester.session);
      return refused ?? 'abandoned';
    }
    const wait = claimSlot(machine, slot, leaves.as);
    if (wait === 0) return 'go';
    await machine.clock.sleep(Math.min(wait, RECHECK_MS), leaves.signal);
  }
}
