import { isIP } from 'node:net';
import type { buildConnector } from 'undici';
import { causeOf } from './failures.ts';

/** How long an address has before the next is tried beside it. */
const HEAD_START_MS = 500;

/** The two families take turns, so that no run of dead records delays the other's first. */
function alternating(addresses: string[]): string[] {
  const turnOf = (ip: string, index: number): number =>
    addresses.slice(0, index).filter((earlier) => isIP(earlier) === isIP(ip)).length;
  return addresses
    .map((ip, index) => ({ ip, turn: turnOf(ip, index) }))
    .sort((one, other) => one.turn - other.turn)
    .map(({ ip }) => ip);
}

/**
 * Connects to the first address that answers, as RFC 8305 describes. Node's `autoSelectFamily` gives an
 * attempt up when it starts the next, which fails a slow line whose other record is dead.
 */
export function connectToFirst(
  addresses: string[],
  dial: (ip: string, signal: AbortSignal, callback: buildConnector.Callback) => void,
  callback: buildConnector.Callback,
): void {
  const waiting = alternating(addresses);
  const underWay = new Set<AbortController>();
  let timer: NodeJS.Timeout | undefined;
  let telling: Error | undefined;
  let connected = false;

  function tryNext(): void {
    clearTimeout(timer);
    const ip = waiting.shift();
    if (ip === undefined) {
      if (underWay.size === 0) callback(telling ?? new Error('it has no address'), null);
      return;
    }
    const attempt = new AbortController();
    underWay.add(attempt);
    if (waiting.length > 0) timer = setTimeout(tryNext, HEAD_START_MS);
    dial(ip, attempt.signal, (...[error, socket]) => {
      underWay.delete(attempt);
      if (connected) return void socket?.destroy();
      if (error !== null) {
        // A bad certificate says more than another address that is dead.
        if (!telling || causeOf(error) === 'certificate') telling = error;
        tryNext();
        return;
      }
      connected = true;
      clearTimeout(timer);
      for (const other of underWay) other.abort();
      callback(null, socket);
    });
  }
  tryNext();
}
