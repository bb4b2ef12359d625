import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { shellWord } from '../../policy/words.ts';
import { ROOT, start } from './computer.ts';
import { put } from './files.ts';
import { mockModel } from './mock-model.ts';

const VERSION = '2.1.358';
const CACHE = join(tmpdir(), `strom-guard-claude-code-${VERSION}`);

/** The real client is run only where it can be cut off from the network. Use it with `skipIf`. */
export const CAN_RUN_CLAUDE_CODE =
  spawnSync('unshare', ['-rn', 'ip', 'link'], { env: { PATH: '/usr/sbin:/sbin:/usr/bin:/bin' } }).status ===
  0;

/** The client's binary. It is installed on first use, outside the project and without running its scripts. */
export async function claudeCodeBinary() {
  const scope = join(CACHE, 'node_modules', '@anthropic-ai');
  if (!existsSync(scope)) {
    const fresh = mkdtempSync(`${CACHE}-`);
    const flags = ['--prefix', fresh, '--ignore-scripts', '--no-audit', '--no-fund', '--no-save'];
    try {
      await promisify(execFile)('npm', ['install', ...flags, `@anthropic-ai/claude-code@${VERSION}`]);
      // Another test file may have installed it meanwhile.
      if (!existsSync(scope)) renameSync(fresh, CACHE);
    } finally {
      rmSync(fresh, { recursive: true, force: true });
    }
  }
  return readdirSync(scope)
    .sort()
    .map((name) => join(scope, name, 'claude'))
    .find(existsSync);
}

/**
 * The real Claude Code on a scratch computer, against a model that makes the `calls`. It can reach
 * that model and the loopback `ports`, and nothing else. With `env`, any program finds it as `claude`.
 */
export async function claudeCode(computer, { calls = [], ports = [] } = {}) {
  const binary = await claudeCodeBinary();
  const model = await mockModel(calls);
  const dir = mkdtempSync(join(computer.dir, 'claude-'));
  const sockets = join(dir, 'ports');
  mkdirSync(sockets);
  const relays = [model.port, ...ports].map((port) =>
    createServer((client) => pipeline(client, connect(port, '127.0.0.1'), client, () => {})).listen(
      join(sockets, String(port)),
    ),
  );
  await Promise.all(relays.map((relay) => once(relay, 'listening')));

  const line = [
    'unshare',
    '-rn',
    process.execPath,
    join(ROOT, 'tests/rig/loopback-only.mjs'),
    sockets,
    binary,
  ];
  const program = join(dir, 'claude');
  writeFileSync(program, `#!/bin/sh\nexec ${line.map(shellWord).join(' ')} "$@"\n`, { mode: 0o755 });
  const env = {
    ...computer.env,
    PATH: `${dir}${delimiter}${computer.env.PATH}`,
    NO_PROXY: '127.0.0.1',
    ANTHROPIC_API_KEY: 'made-up-for-the-mock',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  };

  return {
    model,
    program,
    env,
    /** From now on it has a made-up Claude plan in place of the key, and with that offers Claude in Chrome's tools. */
    logInWithPlan() {
      const claudeAiOauth = {
        accessToken: 'made-up-for-the-mock',
        expiresAt: Date.now() + 86_400_000,
        scopes: ['user:inference', 'user:profile'],
        subscriptionType: 'max',
      };
      put(join(env.HOME, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));
      delete env.ANTHROPIC_API_KEY;
    },
    /** Runs one prompt with `-p` in the computer's working folder. */
    run: (args = [], options = {}) =>
      start(program, ['-p', 'Go on.', ...args], { cwd: computer.cwd, env: { ...env, ...options.env } }),
    close() {
      model.close();
      for (const relay of relays) relay.close();
    },
  };
}
