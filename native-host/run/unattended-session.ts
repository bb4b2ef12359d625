import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { excerpt } from '../../policy/words.ts';
import type { Client } from '../install/claude-client.ts';
import type { Environment } from '../platform/environment.ts';
import type { Obstacles } from './obstacles.ts';
import { Transcript } from './transcript.ts';
import type { Denial } from './transcript.ts';

const GRACE_MS = 5000;

interface SessionOrder {
  client: Client;
  env: Environment;
  cwd: string;
  prompt: string;
  stop: AbortSignal;
  /** The prompt promises a browser. */
  withBrowser: boolean;
  otherBrowsers: string[];
}

export interface SessionEnd {
  /** Why the client itself failed, such as a lapsed login. */
  failure: string | undefined;
  lastWords: string;
  obstacle: Obstacles['last'];
  browserFailure: Obstacles['browserFailure'];
  /** It was promised a browser and began without one, so it was ended at once. */
  lackedBrowser: boolean;
  /** It failed at the account's limit, which holds until then. */
  limitedUntil: number | undefined;
  denials: Denial[];
}

/** Ends the client with the commands that it has started. */
function end({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32')
      spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    else process.kill(-pid, signal);
  } catch {
    // It has ended by itself.
  }
}

/** Runs Claude Code once, unattended, until it ends or is stopped. */
export function runSession(order: SessionOrder): Promise<SessionEnd> {
  const { client, env, cwd, prompt, stop } = order;
  const args = [...client.args, '--print', '--output-format=stream-json', '--verbose'];
  const child = spawn(client.program, args, {
    env,
    cwd,
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const transcript = new Transcript(order.otherBrowsers);
  let complaint = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (complaint = (complaint + text).slice(-2000)));
  child.on('error', (error) => (complaint = error.message));
  child.stdin.on('error', () => undefined).end(prompt);

  let force: NodeJS.Timeout | undefined;
  const halt = (): void => {
    if (force) return;
    end(child, 'SIGTERM');
    force = setTimeout(() => end(child, 'SIGKILL'), GRACE_MS);
  };
  const lacksBrowser = (): boolean => order.withBrowser && transcript.hasBrowser === false;
  createInterface({ input: child.stdout }).on('line', (line) => {
    transcript.read(line);
    if (lacksBrowser()) halt();
  });
  if (stop.aborted) halt();
  else stop.addEventListener('abort', halt);
  // Something that the client left running could keep its pipes open for ever.
  child.on('exit', () =>
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), GRACE_MS).unref(),
  );

  return new Promise((resolve) =>
    child.on('close', (code) => {
      stop.removeEventListener('abort', halt);
      clearTimeout(force);
      const { result, obstacles } = transcript;
      const failed = !stop.aborted && !lacksBrowser() && (code !== 0 || result?.failed !== false);
      const cause =
        [result?.text, complaint.trim()].find(Boolean) ?? `it ended with code ${String(code)} and no answer`;
      resolve({
        failure: failed ? excerpt(cause, 400) : undefined,
        lastWords: result?.text ?? '',
        obstacle: obstacles.last,
        browserFailure: obstacles.browserFailure,
        lackedBrowser: lacksBrowser(),
        limitedUntil: failed ? transcript.limitedUntil : undefined,
        denials: transcript.denials(),
      });
    }),
  );
}
