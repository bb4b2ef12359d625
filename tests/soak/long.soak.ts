import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { say } from '../bench/figures.ts';
import { soak } from './soak.ts';

const seed = Number(process.env.SOAK_SEED ?? 1);
const actions = Number(process.env.SOAK_ACTIONS ?? 10_000);

test(`${actions} random actions with seed ${seed} break no promise`, async () => {
  const onProgress = (count) =>
    count % 500 === 0 &&
    say(`${count} of ${actions} actions; ${Math.round(process.memoryUsage().rss / 1e6)} MB`);
  const { faults, extent, done, records } = await soak({ seed, actions, onProgress });
  say(JSON.stringify({ extent, done }, null, 2));
  if (faults.length > 0) {
    const file = join(mkdtempSync(join(tmpdir(), 'strom-soak-')), 'record.json');
    writeFileSync(file, JSON.stringify({ faults, records }));
    say(`The actions and requests around the first faults are in ${file}`);
  }
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
});
