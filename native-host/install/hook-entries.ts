import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../platform/json.ts';
import type { SettingsFile } from './settings-file.ts';

/** Our part of a client's `hooks`: one group for each event. Claude Code and Codex share this shape. */
export type HookGroups = Record<string, { matcher?: string; hooks: [Record<string, unknown>] }[]>;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const handlersOf = (group: unknown): unknown[] => (isRecord(group) ? listOf(group.hooks) : []);

/** Ours is known by the launcher's name, wherever an earlier set-up put it. */
function isOurs(handler: unknown): boolean {
  if (!isRecord(handler)) return false;
  return /(?:^|[\\/])strom-guard(?:\.cmd)?['"]? hook\b/.test(
    [handler.command, ...listOf(handler.args)].join(' '),
  );
}

function eventsOf(settings: SettingsFile): [string, unknown[]][] {
  const hooks = settings.get('hooks');
  return isRecord(hooks) ? Object.entries(hooks).map(([event, groups]) => [event, listOf(groups)]) : [];
}

/** The groups that hold a handler of ours, by event. */
export function installedHooks(settings: SettingsFile): Record<string, unknown[]> {
  const ours = eventsOf(settings).map(
    ([event, groups]) => [event, groups.filter((group) => handlersOf(group).some(isOurs))] as const,
  );
  return Object.fromEntries(ours.filter(([, groups]) => groups.length > 0));
}

export function removeHooks(settings: SettingsFile): void {
  for (const [event, groups] of eventsOf(settings)) {
    for (const [index, group] of [...groups.entries()].reverse()) {
      const handlers = handlersOf(group);
      const ours = [...handlers.keys()].filter((at) => isOurs(handlers[at])).reverse();
      if (ours.length > 0 && ours.length === handlers.length) settings.remove('hooks', event, index);
      else for (const at of ours) settings.remove('hooks', event, index, 'hooks', at);
    }
  }
}

export function installHooks(settings: SettingsFile, wanted: HookGroups): void {
  if (isDeepStrictEqual(installedHooks(settings), wanted)) return;
  removeHooks(settings);
  for (const [event, groups] of Object.entries(wanted))
    for (const group of groups) settings.add(['hooks', event], group);
}
