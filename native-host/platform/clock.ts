import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import type { Reading } from '../../policy/steady-clock.ts';

export interface Clock {
  read(): Reading;
  /** Ends early, without failing, when the signal is given. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

let boot: string | undefined;

function bootId(): string {
  try {
    return process.platform === 'linux' ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() : '';
  } catch {
    return '';
  }
}

/** Blocks the thread, for code that cannot await. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export const systemClock: Clock = {
  read: () => ({
    wall: Date.now(),
    monotonic: Number(process.hrtime.bigint() / 1000n) / 1000,
    uptime: uptime() * 1000,
    boot: (boot ??= bootId()),
  }),
  sleep: (ms, signal) =>
    new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, signal?.aborted ? 0 : Math.ceil(ms));
      signal?.addEventListener('abort', wake);
    }),
};
