import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { programCandidates } from '../platform/program-path.ts';
import type { System } from '../platform/system.ts';
import { broken, fine } from './check.ts';
import type { Check } from './check.ts';

/** How an agent's client is started, without a shell. */
export interface Client {
  program: string;
  args: string[];
}

/** Before this version, a hook that crashes or hangs lets the tool run. */
const OLDEST_CLAUDE = '2.1.295';

export const CLAUDE_CODE_PAGE = 'https://code.claude.com/docs/en/setup';

/** npm's .cmd needs cmd.exe, which would read our arguments as its own, so we start what it would start. */
function behindShim(system: System, shim: string, name: string, npmPackage: string): Client | undefined {
  const folder = join(dirname(shim), 'node_modules', npmPackage);
  const starts = [`bin/${name}.exe`, `bin/${name}.js`, 'cli.js'].map((file) => join(folder, file));
  const start = starts.find((file) => existsSync(file));
  if (start === undefined) return undefined;
  return start.endsWith('.js') ? { program: system.node, args: [start] } : { program: start, args: [] };
}

export function findClient(system: System, name: string, npmPackage: string): Client | undefined {
  // A scheduler's PATH is short, so the folders of the agents' own installers are tried too.
  const usual = [join(system.userHome, '.local', 'bin'), join(system.userHome, '.claude', 'local')];
  // Given a bare name, `which` would on Windows look first in the current folder, where an agent writes.
  const program = programCandidates(system, name, usual).find((file) => which.sync(file, { nothrow: true }));
  if (program === undefined) return undefined;
  return /\.(?:cmd|bat)$/.test(program)
    ? behindShim(system, program, name, npmPackage)
    : { program, args: [] };
}

export function findClaude(system: System): Client | undefined {
  return findClient(system, 'claude', '@anthropic-ai/claude-code');
}

function claudeVersion(system: System): string | undefined {
  const client = findClaude(system);
  const ran = client && system.run(client.program, [...client.args, '--version']);
  return ran?.ok ? /\d+\.\d+\.\d+/.exec(ran.output)?.[0] : undefined;
}

/** Whether Claude Code starts, and is new enough to be guarded. */
export function claudeCheck(system: System): Check {
  const name = 'Claude Code';
  const version = claudeVersion(system);
  if (version === undefined)
    return broken(name, 'missing', 'It is not installed, or does not start.', `See ${CLAUDE_CODE_PAGE}`);
  if (!isOlder(version, OLDEST_CLAUDE))
    return fine(name, `Version ${version} blocks a web tool if the hook fails.`);
  const message = `Version ${version} is too old to be guarded; strom needs ${OLDEST_CLAUDE} or newer.`;
  return broken(name, 'outdated', message, 'Run: claude update');
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

export interface ClaudeFiles {
  settings: string;
  /** Holds the user's MCP servers. */
  state: string;
  skill: string;
  /** An administrator's settings, which we only read. */
  managed: string;
}

export function claudeFiles({ env, userHome, platform }: System): ClaudeFiles {
  const own = env.CLAUDE_CONFIG_DIR === '' ? undefined : env.CLAUDE_CONFIG_DIR;
  const dir = own ?? join(userHome, '.claude');
  const managed: Partial<Record<NodeJS.Platform, string>> = {
    darwin: '/Library/Application Support/ClaudeCode',
    win32: join(env.ProgramFiles ?? 'C:\\Program Files', 'ClaudeCode'),
  };
  return {
    settings: join(dir, 'settings.json'),
    state: join(own ?? userHome, '.claude.json'),
    skill: join(dir, 'skills', 'strom-guard', 'SKILL.md'),
    managed: join(managed[platform] ?? '/etc/claude-code', 'managed-settings.json'),
  };
}
