import { isLoopback } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { decide } from '../../policy/decision.ts';
import type { Request, SiteState } from '../../policy/decision.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { runningHosts } from '../store/hosts.ts';
import { tallyOf, termsFetchesToday } from '../store/ledger.ts';
import type { Machine } from '../store/machine.ts';
import { permissionFor } from '../store/permissions.ts';
import { paceSettingsOf } from '../store/site-limits.ts';
import { readSetting } from '../store/settings.ts';
import { isStopped } from '../store/stop.ts';
import { rememberTiers } from '../store/tiers.ts';
import { isJudged, profileAt } from './knowledge.ts';
import type { Requester } from './requester.ts';
import { explain, explainNonAddress } from './verdict-words.ts';

function isBridge(machine: Machine, address: Address): boolean {
  if (!isLoopback(address.host)) return false;
  const port = Number(new URL(address.origin).port);
  return runningHosts(machine).some((host) => host.gatePort === port);
}

/** Anything else passes silently and uncounted. */
export function isGuarded(requester: Requester, address: Address): boolean {
  return isJudged(requester, address) || isBridge(requester.machine, address);
}

export function siteStateOf(requester: Requester, address: Address): SiteState {
  const { machine } = requester;
  const profile = profileAt(requester, address);
  return {
    stopped: !requester.despiteStop && isStopped(machine.home),
    profile,
    permission: permissionFor(machine, profile),
    isBridge: isBridge(machine, address),
    web: requester.web,
    termsFetchesToday: profile.tier === 'forbidden' ? termsFetchesToday(machine, profile.site) : 0,
    tally: tallyOf(machine, profile.site, requester.session, profile.feeds),
    pace: paceSettingsOf(machine, profile.site),
    unattended: requester.canAsk !== true,
    savesByBrowser: readSetting(machine, 'agent.kind') === 'claude',
  };
}

/** Judges by what is stored. It fetches nothing and reserves nothing. */
export function judgeStored(requester: Requester, request: Request): Verdict {
  requester.machine.requireIntact();
  const { ruling, judged } = decide(request, (address) => {
    const state = siteStateOf(requester, address);
    if (!requester.robots) rememberTiers(requester.machine, state.profile.sources);
    return state;
  });
  return judged ? explain(judged, ruling) : explainNonAddress(request, ruling);
}
