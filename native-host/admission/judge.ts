import { isLoopback, parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { decide } from '../../policy/decision.ts';
import type { Request, SiteState } from '../../policy/decision.ts';
import type { Verdict, VerdictCode } from '../../policy/verdict.ts';
import { isOn } from '../platform/home.ts';
import { runningHosts } from '../store/hosts.ts';
import { tallyOf, termsFetchesToday } from '../store/ledger.ts';
import type { Machine } from '../store/machine.ts';
import { paceSettingsOf, permissionOf } from '../store/permissions.ts';
import { restUntil } from '../store/rests.ts';
import { robotsAreDue } from '../store/robots-copies.ts';
import { readSetting } from '../store/settings.ts';
import { remember } from '../store/tier-notes.ts';
import { isJudged, standingAt } from './knowledge.ts';
import type { Scene } from './scene.ts';

function isBridge(machine: Machine, address: Address): boolean {
  if (!isLoopback(address.host)) return false;
  const port = Number(new URL(address.origin).port);
  return runningHosts(machine).some((host) => host.gatePort === port);
}

/** Anything else passes silently and uncounted. */
export function isGuarded(scene: Scene, address: Address): boolean {
  return isJudged(scene, address) || isBridge(scene.machine, address);
}

export function siteStateOf(scene: Scene, address: Address): SiteState {
  const { machine } = scene;
  const standing = standingAt(scene, address);
  return {
    standing,
    permission: permissionOf(machine, standing.permissionSite),
    isBridge: isBridge(machine, address),
    web: scene.web,
    termsFetchesToday: standing.tier === 'forbidden' ? termsFetchesToday(machine, standing.site) : 0,
    tally: tallyOf(machine, standing.site, scene.session),
    pace: paceSettingsOf(machine, standing.site),
    unattended: scene.canAsk !== true,
    savesByBrowser: readSetting(machine, 'agent.kind') === 'claude',
  };
}

/** Judges by what is stored. It fetches nothing and reserves nothing. */
export function judgeStored(scene: Scene, request: Request): Verdict {
  return decide(request, (address) => {
    const state = siteStateOf(scene, address);
    if (!scene.robots) remember(scene.machine, state.standing.sources);
    return state;
  });
}

/** Rows that robots.txt cannot change, and sites that we ask for nothing. */
const DECIDED_WITHOUT_ROBOTS: VerdictCode[] = [
  'bridge',
  'web-off',
  'not-on-allow-list',
  'private-address',
  'forbidden-path',
  'manual-only',
];

function needsRobots(scene: Scene, address: Address, request: Request): boolean {
  const { machine } = scene;
  if (!robotsAreDue(machine, address)) return false;
  const verdict = judgeStored(scene, { ...request, url: address.href, uncounted: true });
  const resting = (restUntil(machine, verdict.site) ?? -Infinity) > machine.now();
  const listedBrowserOnly = standingAt(scene, address).browserOnlyBy?.kind.endsWith('list') === true;
  const shutByList = listedBrowserOnly && ['browser-only', 'needs-permission'].includes(verdict.code);
  return !(
    resting ||
    shutByList ||
    verdict.tier === 'forbidden' ||
    DECIDED_WITHOUT_ROBOTS.includes(verdict.code)
  );
}

/** Reads the robots.txt of the site, and for a viewer those of its image servers, where that is due. */
export async function learnRobots(scene: Scene, request: Request): Promise<void> {
  const address = parseAddress(request.url);
  if (!address || scene.robots || isOn(scene.env.STROM_OFFLINE)) return;
  const read = async (at: Address): Promise<void> => {
    // The HTTP client is loaded only now, which keeps the hook's usual call quick.
    const { refreshRobots } = await import('./robots-fetch.ts');
    await refreshRobots(scene, at, request.way);
  };
  if (needsRobots(scene, address, request)) await read(address);

  const servers = request.way === 'browser' ? standingAt(scene, address).imageServers : [];
  if (servers.length === 0 || judgeStored(scene, { ...request, uncounted: true }).outcome === 'deny') return;
  for (const server of servers) {
    const there = parseAddress(`${new URL(address.origin).protocol}//${server}/`);
    if (there && needsRobots(scene, there, request)) await read(there);
  }
}

/** Judges with robots.txt up to date. It counts nothing. */
export async function judge(scene: Scene, request: Request): Promise<Verdict> {
  await learnRobots(scene, request);
  return judgeStored(scene, request);
}
