// @ts-check
// Unpacks the viewers that archives run into node_modules/.viewers, for the practice archive to serve.
// Only their own files are needed, and their dependencies would be many times all of ours.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = 'node_modules/.viewers';
/** @type {Record<string, string>} */
const LIBRARIES = JSON.parse(readFileSync('tests/practice/libraries.json', 'utf8'));

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
const packed = execFileSync(
  'npm',
  ['pack', '--silent', '--pack-destination', FOLDER, ...Object.values(LIBRARIES)],
  {
    encoding: 'utf8',
    shell: process.platform === 'win32',
  },
).split(/\r?\n/);

for (const [index, name] of Object.keys(LIBRARIES).entries()) {
  const archive = join(FOLDER, packed[index] ?? '');
  mkdirSync(join(FOLDER, name));
  execFileSync('tar', ['-xzf', archive, '-C', join(FOLDER, name), '--strip-components=1', '--exclude=*.map']);
  rmSync(archive);
}
