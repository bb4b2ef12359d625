import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { shellWord } from '../../policy/words.ts';
import { put } from './files.ts';

const SESSION = `
const { appendFileSync, readFileSync } = require('node:fs');
const { spawnSync } = require('node:child_process');
const { steps, servers } = JSON.parse(readFileSync(__dirname + '/script.json', 'utf8'));
const args = process.argv.slice(2);

const prompt = args.includes('--print') ? readFileSync(0, 'utf8') : undefined;
const say = (event) => console.log(JSON.stringify(event));
const answers = [];
const started = servers ?? (args.includes('--chrome') ? ['claude-in-chrome'] : []);
if (prompt) say({ type: 'system', subtype: 'init', mcp_servers: started.map((name) => ({ name, status: 'connected' })) });
const own = steps[process.env.STROM_TASK] ?? [];
for (const [index, step] of own.entries()) {
  if (!step.strom && !step.tool) continue;
  const ran = step.strom && spawnSync('strom', step.strom, { encoding: 'utf8' });
  const content = step.answer ?? ran.stdout + ran.stderr;
  const input = { command: ['strom', ...(step.strom ?? [])].join(' ') };
  answers.push({ code: ran?.status, content });
  say({ type: 'assistant', message: { content: [{ type: 'tool_use', id: 'use' + index, name: step.tool ?? 'Bash', input }] } });
  say({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'use' + index, content, is_error: step.failed ?? Boolean(ran?.status) }] } });
}
appendFileSync(__dirname + '/sessions', JSON.stringify({ args, prompt, answers, env: process.env, cwd: process.cwd(), pid: process.pid }) + '\\n');
const last = own.at(-1) ?? {};
if (last.hang) setInterval(() => {}, 1000);
else say({ type: 'result', is_error: Boolean(last.fail), result: last.fail ?? last.say ?? 'Finished.' });
`;

/** The shell answers the two questions that come before every run, since Node is slow to start. */
const program = (bin, version, login) => `#!/bin/sh
case $1 in
  --version) echo ${shellWord(`${version} (Claude Code)`)} ;;
  auth) echo ${shellWord(JSON.stringify({ authMethod: login }, null, 2))} ;;
  *) exec ${shellWord(process.execPath)} ${shellWord(join(bin, 'session.cjs'))} "$@" ;;
esac
`;

/**
 * Puts a `claude` on the computer's PATH that follows a script for each task, in the real client's
 * stream format. A step is `{ strom: [...] }` or `{ tool, answer, failed }`; the last may be `{ say }`,
 * `{ fail }` or `{ hang }`. `login` is its `authMethod`, and `servers` are
 * those that it starts with, whatever it is asked for.
 */
export function scriptedClaude(computer, version = '2.1.358') {
  const bin = join(computer.dir, 'agent-bin');
  put(join(bin, 'session.cjs'), SESSION);
  computer.env.PATH = [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const log = join(bin, 'sessions');
  const claude = {
    bin,
    follow(steps, { login = 'claude.ai', servers = undefined } = {}) {
      put(join(bin, 'claude'), program(bin, version, login), 0o755);
      put(join(bin, 'script.json'), JSON.stringify({ steps, servers }));
    },
    sessions: () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
  };
  claude.follow({});
  return claude;
}
