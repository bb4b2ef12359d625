import { shellWord } from '../../policy/words.ts';
import { CLAUDE_HOOKS, CODEX_HOOKS } from './hook-events.ts';
import type { HookEvent } from './hook-events.ts';
import { claudeVersion, isOlder, KNOWS_ARGS } from './claude-client.ts';
import type { HookGroups } from './hook-entries.ts';
import type { Places } from './places.ts';
import type { System } from '../platform/system.ts';

export interface Start {
  command: string;
  args: string[];
}

/** How a launcher is started without a shell. Windows starts a .cmd only through cmd.exe. */
export function startOf({ platform }: System, launcher: string, args: string[]): Start {
  return platform === 'win32'
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', launcher, ...args] }
    : { command: launcher, args };
}

function shellLine(
  { binDir }: Places,
  { args, blocksOnFailure }: HookEvent,
  platform: NodeJS.Platform,
): string {
  const folder = platform === 'win32' ? binDir.replaceAll('\\', '/') : binDir;
  // Exit 2 blocks the tool in every version, also in those that do not know `onFailure`.
  return [shellWord(`${folder}/strom-guard`), ...args, ...(blocksOnFailure ? ['|| exit 2'] : [])].join(' ');
}

function grouped(events: HookEvent[], start: (event: HookEvent) => Partial<Start>): HookGroups {
  const groups: HookGroups = {};
  for (const each of events) {
    const handler = {
      type: 'command',
      ...start(each),
      timeout: each.timeoutSeconds,
      // An older client ignores this, and heeds it once it is updated.
      ...(each.blocksOnFailure && { onFailure: 'block' }),
    };
    (groups[each.event] ??= []).push({ ...(each.matcher && { matcher: each.matcher }), hooks: [handler] });
  }
  return groups;
}

export function claudeHooks(system: System, places: Places): HookGroups {
  // On Windows, a client too old for `args` always has Git Bash; a newer one may have only PowerShell.
  const byArgs = system.platform === 'win32' && !isOlder(claudeVersion(system) ?? KNOWS_ARGS, KNOWS_ARGS);
  return grouped(CLAUDE_HOOKS, (event) =>
    byArgs
      ? startOf(system, places.stromLauncher, event.args)
      : { command: shellLine(places, event, system.platform) },
  );
}

export function codexHooks({ platform }: System, places: Places): HookGroups {
  return grouped(CODEX_HOOKS, (event) => ({
    // This line reads the same to cmd.exe and to PowerShell.
    command:
      platform === 'win32'
        ? `cmd /d /c call "${places.stromLauncher}" ${event.args.join(' ')}`
        : shellLine(places, event, platform),
  }));
}
