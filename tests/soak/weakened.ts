import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../rig/computer.ts';

/** Each takes one sense away from the built worker. */
const CUTS = {
  clicks: [/pointerdown(\W+)keydown\W+click\W+change/g, 'nothing$1nothing'],
  scripts: [/\.callFrames\b/g, '.callFrames.slice(0,0)'],
  stop: [/(?<=\.)stopped\b|(?<=[{,])stopped(?=:\w+[,}])/g, 'neverStopped'],
};

/** Writes a copy of the extension with one of those cuts, and gives its folder. */
export function weakenedExtension(folder, cut) {
  cpSync(join(ROOT, 'dist/extension'), folder, { recursive: true });
  const assets = join(folder, 'assets');
  const worker = join(
    assets,
    readdirSync(assets).find((name) => name.startsWith('service-worker')),
  );
  const code = readFileSync(worker, 'utf8');
  const weakened = code.replace(...CUTS[cut]);
  if (weakened === code) throw new Error(`The worker has no place for the cut of ${cut}.`);
  writeFileSync(worker, weakened);
  return folder;
}
