import type { Debugging } from './debugging.ts';

/** Where we keep a worker's `close`, since its script may define its own. */
const CLOSE = `globalThis[Symbol.for('strom-guard-close')]`;

/** The workers that the agent's pages have started. */
export class PageWorkers {
  readonly #debugging: Debugging;
  /** The tab of each, by the debugger's session. */
  readonly #running = new Map<string | undefined, number>();

  constructor(debugging: Debugging) {
    this.#debugging = debugging;
    debugging.prepareWorker((target) => {
      this.#running.set(target.sessionId, target.tabId);
      return Promise.all([
        debugging.send(target, 'Network.setBypassServiceWorker', { bypass: true }),
        debugging.send(target, 'Runtime.evaluate', { expression: `void (${CLOSE} ??= close)` }),
      ]);
    });
    debugging.on('Target.detachedFromTarget', (_, { sessionId }) => this.#running.delete(sessionId));
    debugging.onDetach.add((tabId) => {
      for (const sessionId of this.#sessionsIn(tabId)) this.#running.delete(sessionId);
    });
  }

  /** They would go on asking while their page lingers, up to the instant in which the debugger goes. */
  end(tabId: number): void {
    for (const sessionId of this.#sessionsIn(tabId)) {
      this.#debugging
        .send({ tabId, sessionId }, 'Runtime.evaluate', { expression: `${CLOSE}()` })
        .catch(console.debug);
    }
  }

  #sessionsIn(tabId: number): (string | undefined)[] {
    return [...this.#running].flatMap(([sessionId, owner]) => (owner === tabId ? [sessionId] : []));
  }
}
