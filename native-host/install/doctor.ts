import type { Requester } from '../admission/requester.ts';
import { downloadsFolder } from '../store/downloads-folder.ts';
import type { Research } from '../research/research.ts';
import type { Installation } from './installation.ts';
import type { Machine } from '../store/machine.ts';
import { readSetting, SETTINGS } from '../store/settings.ts';
import { agentChecks } from './agent-checks.ts';
import { browserAdvice, researchAdvice } from './browser-advice.ts';
import { browserStatuses } from '../net/browser-status.ts';
import { attempt, failed } from './check.ts';
import type { Check } from './check.ts';
import {
  archiveListCheck,
  commandChecks,
  databaseCheck,
  DESKTOP_APPS,
  downloadsCheck,
  nodeCheck,
} from './computer-checks.ts';
import { extensionCheck, hostCheck, registrationChecks } from './link-checks.ts';
import { loginChecks, otherBrowsersOf } from './login-check.ts';

/** The stores open when they are first asked for, and either may fail to. */
interface Stores {
  cwd: string;
  machine: Machine;
  researchIfAny(): Research | undefined;
}

function openStores(stores: Stores): { machine?: Machine; research?: Research; checks: Check[] } {
  const store = attempt('Store', () => databaseCheck('Store', stores.machine.db, stores.machine.home));
  if (!store.ok) return { checks: [store] };
  const { machine } = stores;
  try {
    const research = stores.researchIfAny();
    if (!research) return { machine, checks: [store] };
    const check = databaseCheck('Research', research.db, research.dir);
    return { machine, research: check.ok ? research : undefined, checks: [store, check] };
  } catch (error) {
    return { machine, checks: [store, failed('Research', error)] };
  }
}

/** Without it the human saves the scans, which works too; so it is never more than a note. */
async function savingCheck(
  requester: Requester,
  research: Research | undefined,
  login: Check[],
): Promise<Check> {
  const { state, sites, message, hint } =
    (research && (await researchAdvice(requester, research))) ?? (await browserAdvice(requester, []));
  const name = 'Browser (Claude in Chrome)';
  if (state !== 'ready') return { name, ok: false, state, note: true, message, hint };
  const lacking = login.find(({ ok }) => !ok);
  if (lacking) {
    const byHand = 'With its present login the agent has no browser, so you save the scans.';
    return { name, ok: false, state: 'login', note: true, message: byHand, hint: lacking.hint };
  }
  return {
    name,
    ok: true,
    state,
    message: sites.length > 0 ? message : `${message} Each needs your permission first.`,
    hint,
  };
}

/** Looks at every link from the agent to the archive. It changes nothing. */
export async function examine(installation: Installation, stores: Stores): Promise<Check[]> {
  const { system } = installation;
  const { machine, research, checks } = openStores(stores);
  const statuses = machine ? await browserStatuses(machine) : [];
  const chosen = machine ? readSetting(machine, 'agent.kind') : SETTINGS['agent.kind'].default;
  const requester = machine && { machine, env: system.env, researchDir: research?.dir };
  const folder = research?.dir ?? stores.cwd;
  const login =
    chosen === 'claude' ? loginChecks(system, folder, machine ? otherBrowsersOf(machine) : []) : [];
  return [
    nodeCheck(process.versions.node),
    ...commandChecks(system),
    ...checks,
    attempt('Host', () => hostCheck(installation)),
    ...registrationChecks(installation),
    attempt('Extension', () => extensionCheck(installation, statuses)),
    ...installation.agents(chosen).flatMap((kind) => agentChecks(installation, kind, folder)),
    ...login,
    ...(requester
      ? [downloadsCheck(downloadsFolder(requester.machine)), await savingCheck(requester, research, login)]
      : []),
    archiveListCheck(machine?.wall() ?? Date.now()),
    DESKTOP_APPS,
  ];
}
