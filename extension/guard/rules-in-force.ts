import shipped from '../../assets/archives.json';
import { readGateAddress } from '../../policy/browser-rules.ts';
import type { Held } from '../../policy/browser-rules.ts';
import { indexSiteRules } from '../../policy/page-request.ts';
import type { RulesAt } from '../../policy/page-request.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import { CLAUDE_IN_CHROME_ID } from '../../protocol/identity.ts';
import { keep, recall } from './lasting-store.ts';

/** A tab may still be on its way to the gate of a host that has just ended. */
const GATES_KEPT = 4;

/** Until a host has spoken, every listed archive is closed. Chrome never connects to port 1. */
const BEFORE_ANY_HOST: Rulebook = {
  gate: `http://127.0.0.1:1/${crypto.randomUUID().replaceAll('-', '')}/`,
  agentIds: [CLAUDE_IN_CHROME_ID],
  everySite: false,
  stopped: false,
  sites: shipped.entries.map(({ host }) => ({
    scope: host,
    closed: true,
    images: false,
    forbiddenPaths: [],
  })),
};

/** The last rulebook that the host sent, together with a Stop of which the host may not know yet. */
export class RulesInForce {
  book = BEFORE_ANY_HOST;
  at: RulesAt = indexSiteRules(this.book.sites);
  /** The newest first. */
  gates = [this.book.gate];
  #sent = this.book;
  #ownStop = false;

  get stopped(): boolean {
    return this.book.stopped;
  }

  get holdsOwnStop(): boolean {
    return this.#ownStop;
  }

  async recall(): Promise<void> {
    const kept = await recall('rules').catch(() => undefined);
    if (kept) this.#adopt(kept.book, kept.gates, kept.ownStop);
    // Its gate must still be known when Chrome restores a tab.
    else await this.update(this.book);
  }

  update(book: Rulebook): Promise<void> {
    this.#adopt(book, [...new Set([book.gate, ...this.gates])].slice(0, GATES_KEPT), this.#ownStop);
    return this.#keep();
  }

  holdOwnStop(held: boolean): Promise<void> {
    this.#adopt(this.#sent, this.gates, held);
    return this.#keep();
  }

  #adopt(book: Rulebook, gates: string[], ownStop: boolean): void {
    this.#sent = book;
    // Once the host has the Stop, it is the host that ends it.
    this.#ownStop = ownStop && !book.stopped;
    this.book = this.#ownStop ? { ...book, stopped: true } : book;
    this.at = indexSiteRules(book.sites);
    this.gates = gates;
  }

  /** A full disk must not keep new rules from holding now. */
  async #keep(): Promise<void> {
    await keep('rules', { book: this.#sent, gates: this.gates, ownStop: this.#ownStop }).catch(
      () => undefined,
    );
  }

  /** Outside a research, the agent's work on other sites is none of ours. */
  judges(host: string | undefined): boolean {
    return host !== undefined && (this.book.everySite || this.at(host).length > 0);
  }

  atGate(url: string): Held | undefined {
    return readGateAddress(this.gates, url);
  }
}
