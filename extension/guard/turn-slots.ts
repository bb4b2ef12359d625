import { SAME_TURN_MS } from '../../policy/turn-taking.ts';
import type { Answers } from './answers.ts';
import type { Debugging } from './debugging.ts';

/** A request that is silent for this long has surely reached the archive, if it ever will. */
const UNANSWERED_MS = 10_000;

/** The slot that a turn was given. The next gap is measured from when it is settled. */
export interface TurnSlot {
  /** The answer to the first request that uses it settles it. */
  usedBy(requestId: string, onAnswer: () => void): void;
  /** A page goes on it, once, and settles it by its own answer. */
  handOver(): number | undefined;
}

export class TurnSlots {
  readonly #answers: Answers;
  /** Each settles a slot, once the request of that id is answered. */
  readonly #unanswered = new Map<string, () => void>();

  constructor(debugging: Debugging, answers: Answers) {
    this.#answers = answers;
    for (const event of ['Network.responseReceived', 'Network.loadingFailed'] as const)
      debugging.on(event, (_, { requestId }) => this.#unanswered.get(requestId)?.());
  }

  given(url: string, slot: number): TurnSlot {
    let first: string | undefined;
    let isHandedOver = false;
    const settle = (): void => {
      clearTimeout(due);
      this.#unanswered.delete(first ?? '');
      if (!isHandedOver) this.#answers.report({ url, slot });
    };
    let due = setTimeout(settle, SAME_TURN_MS);
    return {
      usedBy: (requestId, onAnswer) => {
        if (first !== undefined) return;
        clearTimeout(due);
        due = setTimeout(settle, UNANSWERED_MS);
        this.#unanswered.set((first = requestId), () => {
          onAnswer();
          settle();
        });
      },
      handOver() {
        if (isHandedOver) return undefined;
        isHandedOver = true;
        return slot;
      },
    };
  }
}
