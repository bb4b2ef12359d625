import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { beforeAll, vi } from 'vitest';
import { runProgram } from '../../native-host/entries/cli/program/program.ts';
import { SETTLE_MS } from '../../native-host/scans/intake/folder.ts';
import { scratchComputer } from './computer.ts';

let realHome;
let running = 0;

/** Node takes the user's folder from the process, and no command is to see the real one. */
async function withHome(home, work) {
  if (running++ === 0) realHome = process.env.HOME;
  vi.stubEnv('HOME', home);
  try {
    return await work();
  } finally {
    if (--running === 0) vi.stubEnv('HOME', realHome);
  }
}

/**
 * Like a scratch computer's `run`, but in this process. With `terminal`, strom takes the caller for the
 * human. Menus, signals, `hook`, `chat`, `demo` and the practice archive's certificate need a process of
 * their own.
 */
export async function runInProcess(
  computer,
  args,
  { env = {}, cwd = computer.cwd, input = '', terminal = false } = {},
) {
  const [stdin, stdout, stderr] = [Readable.from([Buffer.from(input)]), new PassThrough(), new PassThrough()];
  stdin.isTTY = stdout.isTTY = terminal;
  const written = Promise.all([text(stdout), text(stderr)]);
  const io = { env: { ...computer.env, ...env }, cwd, stdin, stdout, stderr };
  const code = await withHome(io.env.HOME, () => runProgram(args, io));
  stdout.end();
  stderr.end();
  const [out, err] = await written;
  return Object.defineProperty({ code, stdout: out, stderr: err }, 'json', { get: () => JSON.parse(out) });
}

/**
 * A scratch computer whose `run`, `ok` and `agent` start no process, and whose `human` runs a command as
 * if at a terminal. `spawn` and `terminal` still run the built command.
 */
export function inProcessComputer(options = {}) {
  const computer = scratchComputer(options);
  return Object.assign(computer, {
    run: (args, more = {}) => runInProcess(computer, args, more),
    human: (args, more = {}) => runInProcess(computer, args, { ...more, terminal: true }),
  });
}

/** For the tests of this file the calendar is so far ahead that a file which was just saved has settled. */
export function settleFilesAtOnce() {
  const { now } = Date;
  beforeAll(() => {
    Date.now = () => now() + SETTLE_MS + 100;
    return () => void (Date.now = now);
  });
}
