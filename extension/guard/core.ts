import type { Asking } from '../../protocol/guard.ts';
import { browser } from '../platform/browser.ts';
import type { HostLink } from '../platform/host-link.ts';
import type { Debugging } from './debugging.ts';
import { Departures } from './departures.ts';
import { Memory } from './memory.ts';
import { Parking } from './parking.ts';
import type { PausedRequest } from './paused-request.ts';
import { RulesInForce } from './rules-in-force.ts';

/** What all parts of the guard share. */
export class Core {
  readonly link: HostLink;
  readonly debugging: Debugging;
  readonly departures = new Departures<PausedRequest>();
  readonly parking: Parking;
  readonly memory = new Memory();
  readonly rules = new RulesInForce();
  readonly ready: Promise<void> = Promise.all([this.memory.recall(), this.rules.recall()]).then(
    () => undefined,
  );

  constructor(link: HostLink, debugging: Debugging) {
    this.link = link;
    this.debugging = debugging;
    this.parking = new Parking(debugging);
  }

  /**
   * Makes a listener that waits for the worker to recall its state, and keeps the order of events.
   * It may fail only because its tab has gone or its host is down, and then the guard stays closed.
   */
  readonly listener =
    <Args extends unknown[]>(listen: (...args: Args) => unknown) =>
    (...args: Args): undefined =>
      void this.ready.then(() => listen(...args)).catch(console.debug);

  async agentInstalled(): Promise<boolean> {
    const agents = await Promise.allSettled(this.rules.book.agentIds.map((id) => browser.management.get(id)));
    return agents.some((agent) => agent.status === 'fulfilled' && agent.value.enabled);
  }

  asking(tabId: number, url: string): Asking {
    return { tabId, url, period: this.memory.activity.period };
  }

  /** Puts a refusal of the extension's own into the activity log. */
  noteBlocked(tabId: number, url: string, code: string): void {
    if (this.link.state.kind !== 'connected') return;
    this.link.call('tab.blocked', { ...this.asking(tabId, url), code }).catch(console.debug);
  }
}
