import type { ConnectionView } from '../../../protocol/web-settings.ts';
import type { Confirm } from '../../research/answers.ts';
import { visitResearches } from '../../research/visits.ts';
import type { Machine } from '../../store/machine.ts';
import {
  checkedConnection,
  findConnection,
  freeConnectionId,
  storeConnection,
} from '../search-connections.ts';

type NewConnection = Pick<ConnectionView, 'provider'> & Partial<ConnectionView> & { replace?: boolean };

/** A research that does not open may have chosen it too. */
async function isChosen(machine: Machine, id: string): Promise<boolean> {
  const { results, problems } = await visitResearches(machine, (research) => research.web.connection === id);
  return results.includes(true) || problems.length > 0;
}

/**
 * Anyone may add a connection, since only the human chooses it for a research. But a research keeps
 * the id of one that is gone, and would send its searches through whatever is given that id next.
 */
export async function addConnection(
  machine: Machine,
  { provider, replace = false, ...typed }: NewConnection,
  asker: { key(): Promise<string>; confirm: Confirm },
): Promise<ConnectionView> {
  const id = typed.id?.trim().toLowerCase() ?? (replace ? provider : freeConnectionId(machine, provider));
  const earlier = findConnection(machine, id);
  const replaces = replace && earlier?.provider === provider;
  const { language, region } = { ...(replaces ? earlier : { language: 'en', region: 'us' }), ...typed };
  const wished = checkedConnection({ id, provider, language, region });
  const key = await asker.key();
  if (earlier ? replaces : await isChosen(machine, id))
    await asker.confirm([{ topic: 'setting', subject: `web connection ${id}`, value: provider }]);
  return storeConnection(machine, wished, key, replaces);
}
