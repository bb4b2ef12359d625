import { openDB } from 'idb';
import type { Hop } from './request-log-hops.ts';

/** Long enough to gather a page's burst into few writes. It is all that a worker which is killed can lose. */
const WRITE_AFTER_MS = 25;

/** Keeps the hops on disk, so that they outlast the worker and the browser until the host has them. */
export class Journal {
  readonly #database = openDB('request-log', 1, { upgrade: (created) => created.createObjectStore('hops') });
  /** `undefined` for one that is to be dropped. */
  #changes = new Map<string, Hop | undefined>();

  async recall(): Promise<Hop[]> {
    return (await (await this.#database).getAll('hops')) as Hop[];
  }

  keep(hop: Hop): void {
    // The host has it whole, or it came from the cache. Only a few late words could still concern it.
    const isDone = !hop.untold && hop.endedAt !== undefined;
    this.#note(hop.request.key, isDone ? undefined : hop);
  }

  drop(hop: Hop): void {
    if (hop.endedAt === undefined) this.#note(hop.request.key, undefined);
  }

  #note(key: string, hop: Hop | undefined): void {
    // With a full disk, the hops are still in memory.
    if (this.#changes.size === 0) setTimeout(() => void this.#write().catch(console.debug), WRITE_AFTER_MS);
    this.#changes.set(key, hop);
  }

  async #write(): Promise<void> {
    const changes = this.#changes;
    this.#changes = new Map();
    const { store, done } = (await this.#database).transaction('hops', 'readwrite', {
      durability: 'relaxed',
    });
    await Promise.all([
      ...[...changes].map(([key, hop]) => (hop ? store.put(hop, key) : store.delete(key))),
      done,
    ]);
  }
}
