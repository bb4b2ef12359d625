import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RUN_SETUP, tell, USE_CLAUDE } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import { claudeHookPart, codexFolder, codexHookPart, guidePart, mcpPart } from './agent-parts.ts';
import type { AgentKind, AgentPart } from './agent-parts.ts';
import { claudeCheck } from './claude-client.ts';
import { startOf } from './hook-groups.ts';
import type { Installation } from './installation.ts';
import { TRUST_IN_CODEX } from './set-up.ts';
import { attempt, broken, fine, note } from './check.ts';
import type { Check } from './check.ts';
import { hookIgnored } from './hook-ignored.ts';

function partCheck(part: AgentPart): Check {
  const state = part.state();
  if (state === 'installed') return fine(part.name, `Installed in ${part.file}.`);
  const message =
    state === 'missing'
      ? `Not installed in ${part.file}.`
      : `What is in ${part.file} is out of date or was changed.`;
  return broken(part.name, state, message, RUN_SETUP);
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
  const installed = partCheck(claudeHookPart(installation.system, installation.places));
  if (!installed.ok) return installed;
  return hookIgnored(installation.system, folder) ?? unlessCrashed(installed, installation);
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
          tell`To switch, run: ${USE_CLAUDE}`,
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
