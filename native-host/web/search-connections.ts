import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { step, tell } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import {
  connectionView,
  keyOf,
  localesOf,
  PROVIDER_NAMES,
  takesLocale,
} from '../../protocol/web-settings.ts';
import type { ConnectionView } from '../../protocol/web-settings.ts';
import type { Machine } from '../store/machine.ts';
import { replaceFile } from '../platform/replace-file.ts';

export const CONNECTIONS_FILE = 'search-connections.json';

const connection = connectionView.extend({ key: z.string() });
export type Connection = z.infer<typeof connection>;
const stored = z.object({ format: z.literal(1), connections: z.array(connection) });

function read(machine: Machine): Connection[] {
  const file = join(machine.home, CONNECTIONS_FILE);
  if (!existsSync(file)) return [];
  const text = readFileSync(file, 'utf8');
  try {
    return stored.parse(JSON.parse(text)).connections;
  } catch {
    // The parser's own message would quote the file, and with it a key.
    const hint = 'Update strom-guard, or move the file away and add the connections again.';
    throw new StromError('store-damaged', `${file} is damaged, or from a newer version.`, hint);
  }
}

/** The database's lock keeps two writers apart. The file is private from its first byte. */
function update(machine: Machine, change: (connections: Connection[]) => Connection[]): void {
  machine.db.transaction(() => {
    const file = join(machine.home, CONNECTIONS_FILE);
    const text = JSON.stringify({ format: 1, connections: change(read(machine)) }, null, 2);
    replaceFile(file, text, 0o600);
  });
}

export function listConnections(machine: Machine): ConnectionView[] {
  return read(machine).map((each) => connectionView.parse(each));
}

export function findConnection(machine: Machine, id: string): Connection | undefined {
  return read(machine).find((each) => each.id === id);
}

export function getConnection(machine: Machine, id: string): Connection {
  const found = findConnection(machine, id);
  if (found) return found;
  throw new StromError(
    'not-found',
    `There is no search connection "${excerpt(id, 40)}".`,
    tell`See: ${step('web.connection.list')}`,
  );
}

/** A connection as it was typed, put in order. */
export function checkedConnection(typed: ConnectionView): ConnectionView {
  const [id = '', language = '', region = ''] = [typed.id, typed.language, typed.region].map((text) =>
    text.trim().toLowerCase(),
  );
  if (!/^[a-z0-9][a-z0-9-]{0,23}$/.test(id) || id === 'none')
    throw usageError(
      'The name of a connection is up to 24 letters, digits and dashes.',
      'For example: brave-de',
    );
  if (!/^[a-z]{2}$/.test(language) || !/^[a-z]{2}$/.test(region))
    throw usageError('Language and region are two letters each.', 'For example: --language de --region de');
  const { provider } = typed;
  if (!takesLocale(provider, `${language}-${region}`)) {
    const hint = `Give --language and --region. It takes, for example: ${localesOf(provider).join(', ')}`;
    throw usageError(`${PROVIDER_NAMES[provider]} does not search in ${language}-${region}.`, hint);
  }
  return { id, provider, language, region };
}

/** The provider's name, or with a number where that is taken. */
export function freeConnectionId(machine: Machine, provider: string): string {
  const taken = new Set(read(machine).map((each) => each.id));
  let id = provider;
  for (let number = 2; taken.has(id); number++) id = `${provider}-${number}`;
  return id;
}

/** Adds a connection, or with `replace` changes it; then an empty key keeps the stored one. */
export function storeConnection(
  machine: Machine,
  typed: ConnectionView,
  typedKey: string,
  replace: boolean,
): ConnectionView {
  const view = checkedConnection(typed);
  update(machine, (connections) => {
    const earlier = connections.find((each) => each.id === view.id);
    // A key must never be sent to another service than the one it is for.
    if (earlier && (!replace || earlier.provider !== view.provider)) {
      const hint = tell`Choose another name with --id, or first: ${step('web.connection.remove', { id: view.id })}`;
      throw new StromError('connection-exists', `There is already a connection "${view.id}".`, hint);
    }
    const isEmpty = typedKey.trim() === '';
    const key = isEmpty ? earlier?.key : keyOf(typedKey);
    if (key === undefined) {
      const message = isEmpty
        ? 'No key was given.'
        : 'That is no key: it is too long, or has spaces, line breaks or special letters.';
      throw usageError(message, 'Paste the key alone at the prompt, or pipe it to this command.');
    }
    const changed = { ...view, key };
    return earlier
      ? connections.map((each) => (each === earlier ? changed : each))
      : [...connections, changed];
  });
  return view;
}

export function removeConnection(machine: Machine, id: string): void {
  getConnection(machine, id);
  update(machine, (connections) => connections.filter((each) => each.id !== id));
}
