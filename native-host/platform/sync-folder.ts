import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Makes the names in a folder survive a power cut. */
export function syncFolder(dir: string): void {
  let handle: number | undefined;
  try {
    fsyncSync((handle = openSync(dir, 'r')));
  } catch {
    // Windows and some network disks cannot do this, and need not.
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}
