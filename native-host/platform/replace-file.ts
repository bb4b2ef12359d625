import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Writes a whole file or nothing, since a browser or an agent may read it at any moment. */
export function replaceFile(file: string, content: string | Buffer, mode = 0o644): void {
  if (existsSync(file) && readFileSync(file).equals(Buffer.from(content))) {
    chmodSync(file, mode);
    return;
  }
  mkdirSync(dirname(file), { recursive: true });
  const draft = `${file}.strom-${process.pid}`;
  try {
    writeFileSync(draft, content, { mode, flush: true });
    chmodSync(draft, mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
