import { codesIn, isBrief, temporaryRefusalIn } from './temporary-refusals.ts';
import type { TemporaryRefusal } from './temporary-refusals.ts';

/** A call gets `images`, opens or reads a `page`, only handles `tabs`, or sets the task waiting. */
export type CallKind = 'images' | 'page' | 'tabs' | 'wait';

export type Obstacle =
  /** `overcome`: an image has arrived since. */
  | { kind: 'temporary'; refusal: TemporaryRefusal; overcome: boolean }
  | { kind: 'human-check'; url: string }
  /** A refusal that will come again, or the agent's own judgement that the human is needed. */
  | { kind: 'lasting' };

/** Only the start of a page tool's answer counts: further on stands the page's own text, which may say anything. */
const OWN_WORDS = { failed: 1000, answered: 80 };

function checkIn(said: string): Obstacle | undefined {
  if (!codesIn(said).includes('human-check') && !said.includes('shows a check for a human')) return undefined;
  const url = /--check '?(https?:\/\/[^\s'"\\]+)/.exec(said)?.[1];
  return url === undefined ? undefined : { kind: 'human-check', url };
}

/** Follows the answers to a session's calls, to know at its end what stood in the task's way. */
export class Obstacles {
  last: Obstacle | undefined;
  /** It concerns the next tasks too. A later call that gets through clears it. */
  browserFailure: 'not-painted' | 'not-connected' | undefined;

  /** The last obstacle stood before the images themselves, so a page that opens says nothing about it. */
  #beforeImages = false;
  /** The agent has handed the images to the human, after a refusal that will come again. */
  #handedOver = false;

  see(call: CallKind, answer: string, failed: boolean): void {
    if (call === 'wait') {
      if (!failed) this.#waited();
      return;
    }
    const said = call === 'images' ? answer : answer.slice(0, OWN_WORDS[failed ? 'failed' : 'answered']);
    const refusal = temporaryRefusalIn(said);
    if (refusal === 'not-painted' || refusal === 'not-connected') this.browserFailure = refusal;
    else if (call === 'images' || this.browserFailure === 'not-connected') this.browserFailure = undefined;

    const check = checkIn(said);
    if (call === 'images') this.#beforeImages = failed;
    if (call === 'images' && !failed) this.#handedOver = false;
    if (refusal) this.#refused(call, refusal);
    else if (check) this.last = check;
    else if (call === 'images') this.last = failed ? { kind: 'lasting' } : this.#afterImage();
    else if (call === 'page' && !failed && this.last?.kind === 'human-check' && !this.#beforeImages)
      this.last = undefined;
  }

  /** Trying another source in vain does not undo a refusal of the images themselves. */
  #refused(call: CallKind, refusal: TemporaryRefusal): void {
    if (this.#handedOver) return;
    if (call === 'images' || this.last === undefined || this.last.kind === 'temporary')
      this.last = { kind: 'temporary', refusal, overcome: false };
  }

  #afterImage(): Obstacle | undefined {
    const { last } = this;
    return last?.kind === 'temporary' ? { ...last, overcome: isBrief(last.refusal) } : undefined;
  }

  #waited(): void {
    const { last } = this;
    this.#handedOver = last?.kind === 'lasting' && this.#beforeImages;
    if (last === undefined || (last.kind === 'temporary' && last.overcome)) this.last = { kind: 'lasting' };
  }
}
