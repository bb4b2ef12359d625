import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { RUN_DOCTOR } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { SAVER_METHODS, SOCKET_METHODS } from '../../protocol/methods.ts';
import { createPeer, forwarding } from '../../protocol/rpc.ts';
import type { Call, Handlers } from '../../protocol/rpc.ts';
import { runningHosts } from '../store/hosts.ts';
import type { Machine } from '../store/machine.ts';
import { speakOver } from './framing.ts';

const REFRESH_TIMEOUT_MS = 20_000;

/** A command's line to one browser, through that browser's host. */
export interface BrowserLink {
  call: Call<typeof SOCKET_METHODS>;
  close(): void;
}

function notSaving(): never {
  throw new StromError('bad-message', 'This command ordered no save.', RUN_DOCTOR);
}

const NO_SAVE = forwarding(SAVER_METHODS, notSaving);

function link(path: string, handlers: Handlers<typeof SAVER_METHODS>): Promise<BrowserLink | undefined> {
  const socket = connect(path);
  const gone = new StromError('browser-gone', 'The browser was closed midway.', 'Start it and try again.');
  const peer = speakOver(socket, gone, (send) =>
    createPeer({ ours: SAVER_METHODS, theirs: SOCKET_METHODS, handlers, send }),
  );
  return new Promise((resolve) => {
    socket.on('error', () => resolve(undefined));
    socket.on('connect', () => resolve({ call: peer.call, close: () => socket.destroy() }));
  });
}

/** Links to every running browser that has the extension, the latest first. Close each of them. */
export async function linkBrowsers(
  machine: Machine,
  handlers: Handlers<typeof SAVER_METHODS> = NO_SAVE,
): Promise<BrowserLink[]> {
  const links = await Promise.all(runningHosts(machine).map((host) => link(host.socket, handlers)));
  return links.filter((each) => each !== undefined);
}

/** The answer of each running browser to one question: undefined where it fails or stays silent. */
export async function askBrowsers<Answer>(
  machine: Machine,
  timeoutMs: number,
  ask: (call: BrowserLink['call']) => Promise<Answer>,
): Promise<(Answer | undefined)[]> {
  const answers = (await linkBrowsers(machine)).map((each) =>
    Promise.race([ask(each.call), sleep(timeoutMs, undefined, { ref: false })])
      .catch(() => undefined)
      .finally(() => each.close()),
  );
  return Promise.all(answers);
}

/** Returns once every running browser holds the rules as they are stored now. */
export async function refreshBrowsers(machine: Machine): Promise<void> {
  // A host that does not answer here still finds the change by itself.
  await askBrowsers(machine, REFRESH_TIMEOUT_MS, (call) => call('refresh', {}));
}
