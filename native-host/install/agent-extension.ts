import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Requester } from '../admission/requester.ts';
import { findBrowsers } from './browsers.ts';
import { placesIn } from './places.ts';
import { readRecord } from './record.ts';
import { thisSystem } from '../platform/system.ts';
import { runningHosts } from '../store/hosts.ts';
import { commaList, readSetting } from '../store/settings.ts';

function profilesIn(dataDir: string): string[] {
  try {
    return readdirSync(dataDir).map((name) => join(dataDir, name));
  } catch {
    return [];
  }
}

function isOnDisk({ machine, env }: Requester): boolean {
  const system = thisSystem(env);
  const given = readRecord(placesIn(machine.home, system.platform).record).profiles;
  const profiles = [...findBrowsers(system).map(({ dataDir }) => dataDir), ...given].flatMap(profilesIn);
  return commaList(readSetting(machine, 'agent.extensionIds')).some((id) =>
    profiles.some((profile) => existsSync(join(profile, 'Extensions', id))),
  );
}

/** Whether Claude in Chrome is there. A running browser knows; of a closed one, its folder tells. */
export async function hasAgentExtension(requester: Requester): Promise<boolean> {
  if (runningHosts(requester.machine).length === 0) return isOnDisk(requester);
  const { browserStatuses } = await import('../net/browser-status.ts');
  const answers = (await browserStatuses(requester.machine)).filter((status) => status !== undefined);
  return answers.length === 0 ? isOnDisk(requester) : answers.some((status) => status.agentInstalled);
}
