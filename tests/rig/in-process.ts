import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { runProgram } from '../../native-host/entries/cli/program/program.ts';

/**
 * Like a scratch computer's `run`, but in this process. With `terminal`, strom takes the caller for the
 * human. Menus, signals, `hook`, `chat` and `demo` need a process of their own.
 */
export async function runInProcess(
  computer,
  args,
  { env = {}, cwd = computer.cwd, input = '', terminal = false } = {},
) {
  const [stdin, stdout, stderr] = [Readable.from([Buffer.from(input)]), new PassThrough(), new PassThrough()];
  stdin.isTTY = stdout.isTTY = terminal;
  const written = Promise.all([text(stdout), text(stderr)]);
  const code = await runProgram(args, { env: { ...computer.env, ...env }, cwd, stdin, stdout, stderr });
  stdout.end();
  stderr.end();
  const [out, err] = await written;
  return Object.defineProperty({ code, stdout: out, stderr: err }, 'json', { get: () => JSON.parse(out) });
}
