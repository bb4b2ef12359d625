import { shellWord } from '../../policy/words.ts';
import { CLAUDE_HOOKS, CODEX_HOOKS } from './hook-events.ts';
import type { HookEvent } from './hook-events.ts';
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

function grouped(events: HookEvent[], start: Partial<Start>): HookGroups {
  const groups: HookGroups = {};
  for (const each of events) {
    const handler = {
      type: 'command',
      ...start,
      timeout: each.timeoutSeconds,
      ...(each.blocksOnFailure && { onFailure: 'block' }),
    };
    (groups[each.event] ??= []).push({ ...(each.matcher && { matcher: each.matcher }), hooks: [handler] });
  }
  return groups;
}

export function claudeHooks(system: System, places: Places): HookGroups {
  return grouped(CLAUDE_HOOKS, startOf(system, places.stromLauncher, ['hook']));
}

export function codexHooks({ platform }: System, { stromLauncher }: Places): HookGroups {
  // Codex takes only a shell line. That for Windows reads the same to cmd.exe and to PowerShell.
  const launcher = platform === 'win32' ? `cmd /d /c call "${stromLauncher}"` : shellWord(stromLauncher);
  return grouped(CODEX_HOOKS, { command: `${launcher} hook --agent codex` });
}
