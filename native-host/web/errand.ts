import type { Change } from '../../protocol/consent.ts';
import type { Context } from '../cli/context.ts';
import { requireHuman } from '../consent/ask-human.ts';
import type { Scene } from '../guard/scene.ts';
import type { Research } from '../research/research.ts';

/** Returns if the human agrees, and fails otherwise. */
export type Confirm = (changes: Change[]) => Promise<void>;

/** What a fetch, a search or a download works with. */
export interface Errand {
  scene: Scene;
  research: Research;
  confirm: Confirm;
  progress(line: string): void;
  /** The caller has given up: no further request is to leave. */
  signal?: AbortSignal | undefined;
}

export function errandOf(context: Context, signal?: AbortSignal): Errand {
  return {
    research: context.research(),
    scene: { ...context.scene(), canAsk: context.presence !== 'nobody' },
    confirm: (changes) => requireHuman(context, changes),
    progress: (line) => context.progress(line),
    signal,
  };
}
