import { isTemporary } from '../../policy/verdict.ts';
import { judgeStored } from '../admission/judge.ts';
import type { Machine } from '../store/machine.ts';
import type { Research } from './research.ts';
import { profileIn, requesterIn } from './sites.ts';
import { visitResearches } from './visits.ts';
import { endWait, listWaits } from './waits.ts';
import type { Wait } from './waits.ts';

export const CHECK_PASSED = 'The check for a human was passed in the browser. Open the page again.';

/**
 * Whether passing a check for a human can end this wait. It can where the agent's browser may open the
 * page. Of any other page, the agent waits to hear what it says.
 */
export function endsWithCheck(research: Research, { kind, url }: Wait): boolean {
  if (kind !== 'check' || url === null) return false;
  const requester = { ...requesterIn(research), despiteStop: true };
  const { outcome, code } = judgeStored(requester, { url, way: 'browser', uncounted: true });
  return outcome !== 'deny' || isTemporary(code);
}

/** A check holds for its whole site, so this returns the tasks of every research that wait for one there. */
export async function returnAfterCheck(machine: Machine, url: string): Promise<void> {
  await visitResearches(machine, (research) => {
    const site = profileIn(research, url)?.site;
    for (const wait of listWaits(research))
      if (endsWithCheck(research, wait) && profileIn(research, wait.url ?? '')?.site === site)
        endWait(research, wait, 'strom', CHECK_PASSED);
  });
}
