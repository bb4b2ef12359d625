import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import type { Environment } from './environment.ts';

export interface RunResult {
  ok: boolean;
  output: string;
}

/** The operating system as set-up sees it. Tests stand in for macOS and Windows here. */
export interface System {
  platform: NodeJS.Platform;
  env: Environment;
  userHome: string;
  /** The Node program that runs us. */
  node: string;
  run(program: string, args: string[], input?: Buffer, cwd?: string): RunResult;
}

export function thisSystem(env: Environment): System {
  const { platform, execPath } = process;
  return {
    platform,
    env,
    userHome: (platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir(),
    node: execPath,
    run(program, args, input, cwd) {
      const ran = spawnSync(program, args, { env, input, cwd, timeout: 20_000, windowsHide: true });
      if (ran.error) return { ok: false, output: ran.error.message };
      return { ok: ran.status === 0, output: `${ran.stdout.toString()}${ran.stderr.toString()}` };
    },
  };
}
