import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const STATIC_IMPORT = /^import (?!type )[^;]*?from '(\.[^']+)';/gm;

function importedBy(file: string, found = new Set<string>()): Set<string> {
  if (found.has(file)) return found;
  found.add(file);
  for (const [, path = ''] of readFileSync(file, 'utf8').matchAll(STATIC_IMPORT)) {
    importedBy(resolve(dirname(file), path), found);
  }
  return found;
}

function chunk(
  name: string,
  priority: number,
  roots: string[],
): { name: string; priority: number; test: (id: string) => boolean } {
  const files = new Set(roots.flatMap((root) => [...importedBy(resolve('native-host', root))]));
  return { name, priority, test: (id) => files.has(resolve(id)) };
}

/** Node spends about a millisecond on each file, and left to itself the bundler spreads the hook over 25. */
export const HOOK_CHUNKS = [
  chunk('hook', 3, ['entries/hook/hook.ts', 'agent/detours/shell.ts', 'agent/detours/file-tools.ts']),
  chunk('guard', 2, ['agent/detours/shell-requests.ts']),
  chunk('web-tools', 1, ['agent/web-events.ts']),
];
