import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** A file's SHA-256, or undefined where it cannot be read. */
export function hashOfFileNow(path: string): string | undefined {
  try {
    return createHash('sha256').update(readFileSync(path)).digest('hex');
  } catch {
    return undefined;
  }
}
