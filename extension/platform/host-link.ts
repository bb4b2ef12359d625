import { failureOf, hostDown, StromError } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import { NATIVE_HOST_NAME, PROTOCOL_VERSION, VERSION } from '../../protocol/identity.ts';
import type { LostRules } from '../../protocol/lost-rules.ts';
import { EXTENSION_METHODS, HOST_METHODS } from '../../protocol/methods.ts';
import { createPeer, done } from '../../protocol/rpc.ts';
import type { Call, Handlers, Params, Peer, Result } from '../../protocol/rpc.ts';
import { browser } from './browser.ts';
import { HostPulse } from './host-pulse.ts';
import { Listeners } from './listeners.ts';
import { sleep } from './sleep.ts';

export type LinkState =
  | { kind: 'connecting' | 'connected' | 'missing' }
  /** `failure` is the host's own word, where it started but could not go on. */
  | { kind: 'crashed'; failure?: Failure }
  | ({ kind: 'rules-lost' } & LostRules)
  | { kind: 'outdated'; older: 'host' | 'extension'; hostVersion: string };

type Welcome = Result<typeof HOST_METHODS, 'hello'>;

const RETRY_MS = [100, 500, 1000, 2000, 5000];
/** A host that lasted this long starts the retries afresh. */
const STEADY_MS = 5000;
const HELLO_TIMEOUT_MS = 20_000;
const RECONNECT_ALARM = 'reconnect';

function rulesLost(): StromError {
  const message = "This computer's rules are lost, so the agent's way to archives is closed.";
  return new StromError(
    'rules-lost',
    message,
    "Tell the human: a click on strom-guard's icon puts them back.",
  );
}

/** A tab or the popup waits for these answers. A report or a change, given up, might still be carried out. */
function isWaitedFor(method: keyof typeof HOST_METHODS): boolean {
  return method === 'site.card' || (method.startsWith('tab.') && HOST_METHODS[method].result !== done);
}

/** The port to the native host. It reconnects by itself, and replaces a host that hangs. */
export class HostLink {
  readonly onState = new Listeners<[LinkState]>();
  /** The host is there, and has said nothing for some seconds. */
  readonly onSilent = new Listeners();
  #pulse: HostPulse | undefined;
  #state: LinkState = { kind: 'connecting' };
  #peer: Peer<typeof HOST_METHODS> | undefined;
  #attempt: Promise<void> | undefined;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #side:
    { handlers: Handlers<typeof EXTENSION_METHODS>; welcome(welcome: Welcome): Promise<void> } | undefined;

  get state(): LinkState {
    return this.#state;
  }

  get isSilent(): boolean {
    return this.#pulse?.isSilent === true;
  }

  /** Tries to connect first if need be, and fails with `host-down` if that does not work. */
  readonly call: Call<typeof HOST_METHODS> = async (method, params) => {
    if (!this.#peer)
      await (isWaitedFor(method) ? this.#unlessSilent(() => this.reconnect()) : this.reconnect());
    const [peer, pulse] = [this.#peer, this.#pulse];
    if (!peer || !pulse) throw this.#state.kind === 'rules-lost' ? rulesLost() : hostDown();
    const ask = (): ReturnType<typeof peer.call<typeof method>> => pulse.during(peer.call(method, params));
    return isWaitedFor(method) ? this.#unlessSilent(ask) : ask();
  };

  async #unlessSilent<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    if (this.isSilent) throw hostDown();
    const { promise, reject } = Promise.withResolvers<never>();
    const stop = this.onSilent.add(() => reject(hostDown()));
    return Promise.race([ask(), promise]).finally(stop);
  }

  start(handlers: Handlers<typeof EXTENSION_METHODS>, welcome: (welcome: Welcome) => Promise<void>): void {
    this.#side = { handlers, welcome };
    // Timers end with the worker; the alarm wakes it.
    browser.alarms.onAlarm.addListener(({ name }) => void (name === RECONNECT_ALARM && this.reconnect()));
    void browser.alarms.create(RECONNECT_ALARM, { periodInMinutes: 0.5 });
    void this.reconnect();
  }

  /** Ends when the attempt has succeeded or failed. A host that is connected must give a sign of life. */
  async reconnect(): Promise<void> {
    if (this.#peer) {
      this.#pulse?.check();
      return;
    }
    // The worker's parts may call before the same turn of it has reached `start`.
    this.#attempt ??= Promise.resolve()
      .then(() => this.#connect())
      .finally(() => (this.#attempt = undefined));
    await this.#attempt;
  }

  /** Fails with `host-down` also where the host is there but has not answered in time. */
  callWithin<Method extends keyof typeof HOST_METHODS>(
    ms: number,
    method: Method,
    params: Params<typeof HOST_METHODS, Method>,
  ): Promise<Result<typeof HOST_METHODS, Method>> {
    return Promise.race([this.call(method, params), sleep(ms).then(() => Promise.reject(hostDown()))]);
  }

  /** Starts a host for this work alone, which so needs no link. */
  withOwnHost(work: (call: Call<typeof HOST_METHODS>) => Promise<unknown>): Promise<unknown> {
    const port = browser.runtime.connectNative(NATIVE_HOST_NAME);
    const send = (message: object): void => port.postMessage(message);
    const peer = createPeer({ ours: {}, theirs: HOST_METHODS, handlers: {}, send });
    port.onMessage.addListener((message) => peer.receive(message));
    port.onDisconnect.addListener(() => peer.close(hostDown()));
    return work(peer.call).finally(() => port.disconnect());
  }

  /** There is no link while the rules are lost. */
  async mendRules(wish: Params<typeof HOST_METHODS, 'rules.mend'>): Promise<void> {
    await this.withOwnHost((call) => call('rules.mend', wish));
    // An attempt that is under way has begun with the rules still lost.
    await this.#attempt;
    await this.reconnect();
  }

  #become(state: LinkState): void {
    const changed = JSON.stringify(state) !== JSON.stringify(this.#state);
    this.#state = state;
    if (changed) this.onState.tell(state);
    clearTimeout(this.#retry);
    const delay = state.kind === 'connected' ? undefined : RETRY_MS[this.#failures++];
    if (delay !== undefined) this.#retry = setTimeout(() => void this.reconnect(), delay);
  }

  async #connect(): Promise<void> {
    if (!this.#side) return;
    const began = Date.now();
    const port = browser.runtime.connectNative(NATIVE_HOST_NAME);
    const send = (message: object): void => port.postMessage(message);
    const peer = createPeer({
      ours: EXTENSION_METHODS,
      theirs: HOST_METHODS,
      handlers: this.#side.handlers,
      send,
    });
    let lost: LinkState | undefined;
    const lose = (kind: 'missing' | 'crashed'): void => {
      lost = { kind };
      pulse.stop();
      peer.close(hostDown());
      if (this.#peer !== peer) return;
      this.#peer = undefined;
      if (Date.now() - began > STEADY_MS) this.#failures = 0;
      this.#become({ kind: 'crashed' });
    };
    const pulse = new HostPulse({
      // A host that is still starting answers with an error, which is as good.
      ask: () => void peer.call('ping', {}).catch(() => undefined),
      silent: () => this.onSilent.tell(),
      hung() {
        // Chrome ends the process of a port that is closed, by force if need be.
        port.disconnect();
        lose('crashed');
      },
    });
    this.#pulse = pulse;
    port.onMessage.addListener((message) => {
      pulse.heard();
      peer.receive(message);
    });
    port.onDisconnect.addListener(() =>
      lose(/not found|forbidden/i.test(browser.runtime.lastError?.message ?? '') ? 'missing' : 'crashed'),
    );

    const timeout = setTimeout(() => peer.close(hostDown()), HELLO_TIMEOUT_MS);
    let state: LinkState;
    try {
      const welcome = await pulse.during(
        peer.call('hello', { protocol: PROTOCOL_VERSION, version: VERSION }),
      );
      const older = welcome.protocol < PROTOCOL_VERSION ? 'host' : 'extension';
      if (welcome.lostRules) state = { kind: 'rules-lost', ...welcome.lostRules };
      else if (welcome.protocol === PROTOCOL_VERSION) {
        await this.#side.welcome(welcome);
        state = lost ?? { kind: 'connected' };
      } else state = { kind: 'outdated', older, hostVersion: welcome.version };
    } catch (error) {
      state = lost ?? { kind: 'crashed', failure: failureOf(error) };
    }
    clearTimeout(timeout);
    if (state.kind === 'connected') this.#peer = peer;
    else {
      pulse.stop();
      port.disconnect();
    }
    this.#become(state);
  }
}
