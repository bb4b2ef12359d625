import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { excerpt } from '../../policy/words.ts';
import { claudeHookPart, codexFolder, codexHookPart, guidePart, mcpPart } from '../setup/agent-parts.ts';
import type { AgentKind, AgentPart } from '../setup/agent-parts.ts';
import {
  CLAUDE_CODE_PAGE,
  claudeFiles,
  claudeVersion,
  FAILS_CLOSED,
  isOlder,
} from '../setup/claude-client.ts';
import { startOf } from '../setup/hook-groups.ts';
import type { Installation } from '../setup/installation.ts';
import { TRUST_IN_CODEX } from '../setup/set-up.ts';
import { SettingsFile } from '../setup/settings-file.ts';
import type { System } from '../setup/system.ts';
import { attempt, broken, fine, note, RUN_SETUP } from './check.ts';
import type { Check } from './check.ts';

function partCheck(part: AgentPart): Check {
  const state = part.state();
  if (state === 'installed') return fine(part.name, `Installed in ${part.file}.`);
  const message =
    state === 'missing'
      ? `Not installed in ${part.file}.`
      : `What is in ${part.file} is out of date or was changed.`;
  return broken(part.name, state, message, RUN_SETUP);
}

function setting(file: string, key: string): unknown {
  try {
    const settings = new SettingsFile(file);
    return settings.get(key);
  } catch {
    // A file that cannot be read switches nothing off.
    return undefined;
  }
}

/** The setting that keeps Claude Code from running our hook in this folder, if there is one. */
export function hooksSwitchedOff(system: System, folder: string): { file: string; key: string } | undefined {
  const { managed, settings } = claudeFiles(system);
  if (setting(managed, 'allowManagedHooksOnly') === true)
    return { file: managed, key: 'allowManagedHooksOnly' };
  const key = 'disableAllHooks';
  const strongestFirst = [
    managed,
    join(folder, '.claude', 'settings.local.json'),
    join(folder, '.claude', 'settings.json'),
    settings,
  ];
  const file = strongestFirst.find((each) => setting(each, key) !== undefined);
  return file !== undefined && setting(file, key) === true ? { file, key } : undefined;
}

/** What the hook's launcher says, if it cannot start strom. */
export function launcherFailure({ system, places }: Installation): string | undefined {
  const { command, args } = startOf(system, places.stromLauncher, ['--version']);
  const ran = system.run(command, args);
  return ran.ok ? undefined : excerpt(ran.output.trim(), 300);
}

function unlessCrashed(check: Check, installation: Installation): Check {
  const failure = launcherFailure(installation);
  return failure === undefined
    ? check
    : broken(check.name, 'crashed', `It is installed, but does not start: ${failure}`, RUN_SETUP);
}

function claudeHookCheck(installation: Installation, folder: string): Check {
  const part = claudeHookPart(installation.system, installation.places);
  const { name, file } = part;
  const off = hooksSwitchedOff(installation.system, folder);
  if (off) {
    const message = `"${off.key}" in ${off.file} switches it off, so Claude Code's web tools are not guarded.`;
    return broken(name, 'disabled', message, 'Delete that line.');
  }
  const installed = partCheck(part);
  if (!installed.ok) return installed;
  if (!new SettingsFile(file).isStrictJson) {
    const message = `${file} has comments or a comma too many. Claude Code then ignores the whole file, and the hook with it.`;
    return broken(name, 'ignored', message, 'Take them out.');
  }
  return unlessCrashed(installed, installation);
}

function claudeCheck(system: System): Check {
  const name = 'Claude Code';
  const version = claudeVersion(system);
  if (version === undefined)
    return broken(name, 'missing', 'It is not installed, or does not start.', `See ${CLAUDE_CODE_PAGE}`);
  if (!isOlder(version, FAILS_CLOSED))
    return fine(name, `Version ${version} blocks a web tool if the hook fails.`);
  const message = `Version ${version} lets a web tool run if the hook hangs. From ${FAILS_CLOSED} on it blocks the tool.`;
  return broken(name, 'fails-open', message, 'Run: claude update');
}

function codexHookCheck(installation: Installation): Check {
  const installed = partCheck(codexHookPart(installation.system, installation.places));
  if (!installed.ok) return installed;
  const config = join(codexFolder(installation.system), 'config.toml');
  if (
    existsSync(config) &&
    /^\s*(?:features\.)?(?:codex_)?hooks\s*=\s*false/m.test(readFileSync(config, 'utf8'))
  )
    return broken(
      installed.name,
      'disabled',
      `${config} switches hooks off.`,
      'Delete the line "hooks = false".',
    );
  return unlessCrashed(note(installed.name, 'ok', installed.message, TRUST_IN_CODEX), installation);
}

export function agentChecks(installation: Installation, kind: AgentKind, folder: string): Check[] {
  const { system, places } = installation;
  switch (kind) {
    case 'other':
      return [
        note(
          'Hook',
          'none',
          'strom has no hook for this agent, so its own web tools are not guarded.',
          'To switch, run: strom agents use claude',
        ),
      ];
    case 'codex':
      return [attempt('Hook for Codex', () => codexHookCheck(installation))];
    case 'claude':
      return [
        claudeCheck(system),
        attempt('Hook for Claude Code', () => claudeHookCheck(installation, folder)),
        ...[mcpPart(system, places), guidePart(system)].map((part) =>
          attempt(part.name, () => partCheck(part)),
        ),
      ];
  }
}
