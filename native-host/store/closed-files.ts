import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Returns once the files of all closed databases are free. libsql holds one until its statements are
 * collected, and Windows neither moves nor deletes a file that is held.
 */
export async function freeClosedDatabases(): Promise<void> {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  await nextTurn();
}
