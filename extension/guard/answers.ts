import type { AnswerSeen } from '../../protocol/guard.ts';
import type { Core } from './core.ts';
import { keep, recall } from './lasting-store.ts';

const MOST_UNSENT = 200;

/** Tells the host what archives answered. What it cannot take now is kept until it can. */
export class Answers {
  readonly #core: Core;
  #unsent: Promise<AnswerSeen[]> = recall('unsent').then(
    (kept) => kept ?? [],
    () => [],
  );

  constructor(core: Core) {
    this.#core = core;
    core.link.onState.add(
      ({ kind }) => kind === 'connected' && this.#change((unsent) => this.#resend(unsent)),
    );
  }

  report(answer: AnswerSeen): void {
    this.#core.link.call('tab.answered', answer).catch(() => {
      this.#change((unsent) => [...unsent, answer].slice(-MOST_UNSENT));
    });
  }

  #resend(unsent: AnswerSeen[]): AnswerSeen[] {
    for (const answer of unsent) this.report(answer);
    return [];
  }

  #change(change: (unsent: AnswerSeen[]) => AnswerSeen[]): void {
    this.#unsent = this.#unsent.then(change);
    this.#unsent.then((unsent) => keep('unsent', unsent)).catch(console.debug);
  }
}
