import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Makes the names in a folder outlast a power cut. */
export function flushFolder(dir: string): void {
  let handle: number | undefined;
  try {
    fsyncSync((handle = openSync(dir, 'r')));
  } catch {
    // Windows and some network disks have no such call.
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}
