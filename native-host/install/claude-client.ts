import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../platform/program-path.ts';
import type { System } from '../platform/system.ts';

/** How an agent's client is started, without a shell. */
export interface Client {
  program: string;
  args: string[];
}

/** From these versions on, a hook may have `args`, and a hook that fails blocks the tool. */
export const KNOWS_ARGS = '2.1.139';
export const FAILS_CLOSED = '2.1.295';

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
  const program = findProgram(system, name, usual);
  if (program === undefined) return undefined;
  return /\.(?:cmd|bat)$/.test(program)
    ? behindShim(system, program, name, npmPackage)
    : { program, args: [] };
}

export function findClaude(system: System): Client | undefined {
  return findClient(system, 'claude', '@anthropic-ai/claude-code');
}

export function claudeVersion(system: System): string | undefined {
  const client = findClaude(system);
  const ran = client && system.run(client.program, [...client.args, '--version']);
  return ran?.ok ? /\d+\.\d+\.\d+/.exec(ran.output)?.[0] : undefined;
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
