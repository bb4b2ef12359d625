import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';

export function sha256Of(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Undefined where it cannot be read. */
export function hashOfFile(path: string): Promise<string | undefined> {
  return readFile(path).then(sha256Of, () => undefined);
}
