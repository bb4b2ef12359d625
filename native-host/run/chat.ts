import { spawn } from 'node:child_process';
import { StromError } from '../../protocol/errors.ts';
import { fileThatSets } from '../doctor/hook-ignored.ts';
import type { Scene } from '../guard/scene.ts';
import type { Research } from '../research/research.ts';
import { codexHookPart } from '../setup/agent-parts.ts';
import { findClient } from '../setup/claude-client.ts';
import type { Client } from '../setup/claude-client.ts';
import type { Installation } from '../setup/installation.ts';
import { readSetting } from '../store/settings.ts';
import { guardedClaude, sessionEnvironment, toolArgs } from './agent-launch.ts';
import { chromeOfResearch } from './plan.ts';

/** The session's PATH begins with our launchers, so this line reads the same to every shell. */
const STATUS_LINE = { statusLine: { type: 'command', command: 'strom-guard waiting --count' } };

function guardedCodex({ system, places }: Installation): Client {
  const client = findClient(system, 'codex', '@openai/codex');
  if (!client)
    throw new StromError(
      'no-agent',
      'Codex is not installed.',
      'Install it, or run: strom agents use claude',
    );
  if (codexHookPart(system, places).state() === 'installed') return client;
  throw new StromError(
    'hook-outdated',
    "strom's hook for Codex is missing or out of date.",
    'Run: strom setup',
  );
}

function clientFor(installation: Installation, scene: Scene, research: Research): Client {
  switch (readSetting(scene.machine, 'agent.kind')) {
    case 'claude': {
      const hasOwnLine = fileThatSets(installation.system, research.dir, 'statusLine') !== undefined;
      const { program, args } = guardedClaude(installation, research.dir, hasOwnLine ? {} : STATUS_LINE);
      return { program, args: [...args, ...toolArgs(chromeOfResearch(scene, research), false)] };
    }
    case 'codex':
      return guardedCodex(installation);
    case 'other': {
      const hint = `Start it yourself in ${research.dir}, or run: strom agents use claude`;
      throw new StromError('other-agent', 'strom can start only Claude Code and Codex.', hint);
    }
  }
}

/** Hands the terminal to the agent until it ends, and gives its exit code. */
export async function chat(
  installation: Installation,
  scene: Scene,
  research: Research,
  opening: string | undefined,
): Promise<number> {
  const { program, args } = clientFor(installation, scene, research);
  const child = spawn(program, [...args, ...(opening === undefined ? [] : ['--', opening])], {
    cwd: research.dir,
    env: sessionEnvironment(installation),
    stdio: 'inherit',
  });
  // Ctrl+C is meant for the agent, which gets it from the terminal.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  try {
    return await new Promise((resolve, reject) =>
      child.on('error', reject).on('close', (code) => resolve(code ?? 1)),
    );
  } finally {
    process.off('SIGINT', ignore);
  }
}
