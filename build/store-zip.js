// Packs the built extension for the Chrome Web Store: node build/store-zip.js [FILE]
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { strToU8, zipSync } from 'fflate';

const dist = fileURLToPath(new URL('../dist/', import.meta.url));
const built = join(dist, 'extension');

// The store refuses a manifest with a key, and gives the extension an id of its own.
const manifest = JSON.parse(readFileSync(join(built, 'manifest.json'), 'utf8'));
delete manifest.key;

const files = readdirSync(built, { recursive: true })
  .map((name) => name.replaceAll('\\', '/'))
  .filter((name) => statSync(join(built, name)).isFile() && !/^(?:\.|_metadata\/)|\.map$/.test(name))
  .sort()
  .map((name) => [
    name,
    name === 'manifest.json' ? strToU8(JSON.stringify(manifest, null, 2)) : readFileSync(join(built, name)),
  ]);

const target = process.argv[2] ?? join(dist, 'store', `strom-guard-${manifest.version}.zip`);
mkdirSync(dirname(target), { recursive: true });
// With a fixed date, the same build gives the same bytes.
writeFileSync(target, zipSync(Object.fromEntries(files), { level: 9, mtime: new Date(2020, 0, 1) }));
console.log(target);
