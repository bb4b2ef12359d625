import * as z from 'zod';
import { StromError } from '../../../protocol/errors.ts';
import { createPeer } from '../../../protocol/rpc.ts';
import type { Call, Peer } from '../../../protocol/rpc.ts';
import { browser } from '../../platform/browser.ts';
import type { LinkState } from '../../platform/host-link.ts';
import { Listeners } from '../../platform/listeners.ts';
import { ASKED_BY_PAGES, PAGE_PORT, TOLD_TO_PAGES } from './page-protocol.ts';
import type { Topic } from './page-protocol.ts';

// An extension page may not compile code, and even zod's probe for that is reported as an error.
z.config({ jitless: true });

const REOPEN_MS = 500;

type News = Topic | 'link';

export const onNews = new Listeners<[News]>();

let state: LinkState = { kind: 'connecting' };
let worker = openPort();

function tell(news: News): null {
  onNews.tell(news);
  return null;
}

function setState(next: LinkState): null {
  if (JSON.stringify(next) === JSON.stringify(state)) return null;
  state = next;
  return tell('link');
}

/** The worker may be stopped at any moment. Opening the port again starts it. */
function openPort(): Peer<typeof ASKED_BY_PAGES> {
  const port = browser.runtime.connect({ name: PAGE_PORT });
  const peer = createPeer({
    ours: TOLD_TO_PAGES,
    theirs: ASKED_BY_PAGES,
    handlers: { link: setState, changed: ({ what }) => tell(what) },
    send: (message) => port.postMessage(message),
  });
  port.onMessage.addListener((message) => peer.receive(message));
  port.onDisconnect.addListener(() => {
    const cause = browser.runtime.lastError?.message ?? 'The extension was restarted.';
    peer.close(new StromError('host-down', cause, 'Try again.'));
    setState({ kind: 'connecting' });
    setTimeout(() => (worker = openPort()), REOPEN_MS);
  });
  return peer;
}

/** Asks the host, or the service worker. Fails with a `StromError`. */
export const callHost: Call<typeof ASKED_BY_PAGES> = (method, params) => worker.call(method, params);

export function currentLink(): LinkState {
  return state;
}
