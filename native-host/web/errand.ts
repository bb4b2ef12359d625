import { confirmerOf } from '../entries/cli/confirmer.ts';
import type { Context } from '../entries/cli/context.ts';
import type { Requester } from '../admission/requester.ts';
import type { Confirm } from '../research/answers.ts';
import type { Research } from '../research/research.ts';
import type { Pool } from '../net/http-client.ts';

/** What a fetch, a search or a download works with. */
export interface Errand {
  requester: Requester;
  research: Research;
  confirm: Confirm;
  progress(line: string): void;
  /** The caller has given up: no further request is to leave. */
  signal?: AbortSignal | undefined;
  /** The signal also ends an image that is on its way, since nobody is left to hear of it. */
  stopsAtOnce?: true;
  pool?: Pool;
}

/** A fetch may also be made with no research. */
export type FetchErrand = Omit<Errand, 'research'> & { research: Research | undefined };

export function fetchErrandOf(context: Context, signal?: AbortSignal): FetchErrand {
  return {
    research: context.researchIfAny(),
    requester: { ...context.requester(), canAsk: context.presence !== 'nobody' },
    confirm: confirmerOf(context),
    progress: (line) => context.progress(line),
    signal,
  };
}

export function errandOf(context: Context, signal?: AbortSignal): Errand {
  return { ...fetchErrandOf(context, signal), research: context.research() };
}
