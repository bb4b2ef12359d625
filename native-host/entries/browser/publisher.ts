import type { Rulebook } from '../../../protocol/guard.ts';
import type { EXTENSION_METHODS } from '../../../protocol/methods.ts';
import type { Call } from '../../../protocol/rpc.ts';
import type { Requester } from '../../admission/requester.ts';
import { researchAtWork, rulebookOf } from '../../admission/rulebook.ts';
import { isStopped } from '../../store/stop.ts';

const POLL_MS = 500;

interface Publisher {
  first: Rulebook;
  changed: (what: 'ledger' | 'waiting') => Promise<void>;
}

/** Keeps the extension's copy of the rules up to date, whichever process changes the store. */
export function startPublisher(
  requester: Requester,
  gate: string,
  extension: Call<typeof EXTENSION_METHODS>,
): Publisher {
  const { machine } = requester;
  const edition = (): string =>
    JSON.stringify([machine.rulesRevision(), researchAtWork(machine), isStopped(machine.home)]);
  /** Changes when another process has written. */
  const dataVersion = (): unknown =>
    machine.db.get<{ data_version: number }>('PRAGMA data_version')?.data_version;

  let published = edition();
  let seenVersion = dataVersion();
  let delivery: Promise<unknown> = Promise.resolve();

  async function changed(what: 'ledger' | 'waiting'): Promise<void> {
    const current = edition();
    if (current !== published) {
      const rulebook = rulebookOf(requester, gate);
      published = current;
      delivery = extension('rules.update', rulebook).catch((error: unknown) => {
        published = '';
        throw error;
      });
    }
    await delivery;
    await extension('changed', { what });
  }

  async function poll(): Promise<void> {
    const version = dataVersion();
    if (version !== seenVersion || edition() !== published) await changed('ledger');
    seenVersion = version;
  }

  // A store that cannot be read just now refuses the agent's next page by itself.
  setInterval(() => void poll().catch(() => undefined), POLL_MS);
  return { first: rulebookOf(requester, gate), changed };
}
