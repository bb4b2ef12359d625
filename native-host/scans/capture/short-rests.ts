import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '../../../policy/address.ts';
import { failureOf, StromError } from '../../../protocol/errors.ts';
import { judgeStored } from '../../admission/judge.ts';
import { interrupted } from '../../net/failures.ts';
import type { Caller } from '../../research/caller.ts';
import { restUntil } from '../../store/rests.ts';

const LONGEST_WAIT_MS = 30_000;
/** Added to each rest in turn. The first also gives the browser time to wake the tab. */
const EXTRA_MS = [1000, 2000, 4000];
/** How a save ends when its site begins to rest. A tile that the rest kept back has merely failed. */
const ENDED_BY_A_REST = ['resting', 'rate-limited', 'tile-failed'];

/** Tries again after each short pause that the archive asks for. The browser keeps the tiles that it has. */
export async function outlastingRests<Result>(
  caller: Caller,
  { href: url }: Address,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const { machine, signal } = caller;
  for (let waits = 0; ; waits++) {
    const began = machine.now();
    try {
      return await attempt();
    } catch (error) {
      const { code, message } = failureOf(error);
      if (!ENDED_BY_A_REST.includes(code)) throw error;
      const verdict = judgeStored(caller.requester(), { url, way: 'browser', image: true, uncounted: true });
      const until = restUntil(machine, verdict.site) ?? -Infinity;
      if (until < began) throw error;
      const restMs = Math.max(0, until - machine.now());
      const waitMs = restMs + (EXTRA_MS[waits] ?? Infinity);
      if (restMs > LONGEST_WAIT_MS || waitMs + LONGEST_WAIT_MS >= (caller.timeLeftMs?.() ?? Infinity)) {
        const hint = verdict.code === 'resting' ? verdict.advice : 'Try again later.';
        throw new StromError(code === 'resting' ? code : 'rate-limited', message, hint);
      }
      caller.progress(`The archive asks for a pause. Going on more slowly in ${Math.ceil(waitMs / 1000)} s…`);
      await sleep(waitMs, undefined, { signal }).catch(() => Promise.reject(interrupted(signal)));
    }
  }
}
