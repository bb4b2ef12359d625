import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { median, report, say } from '../bench/figures.ts';
import { keepFewScans } from '../practice/scans.ts';
import { soak } from './soak.ts';

const seed = Number(process.env.SOAK_SEED ?? 1);
const actions = Number(process.env.SOAK_ACTIONS ?? 10_000);

test(`${actions} random actions with seed ${seed} break no promise`, async () => {
  keepFewScans();
  const memory = [];
  function onProgress(count) {
    memory.push(Math.round(process.memoryUsage.rss() / 1e6));
    if (count % 500 === 0) say(`${count} of ${actions} actions; ${memory.at(-1)} MB`);
  }
  const { faults, extent, done, records } = await soak({ seed, actions, onProgress });
  say(JSON.stringify({ extent, done }, null, 2));
  const [early, late] = [1, 4].map((fifth) =>
    median(memory.slice((fifth * actions) / 5, ((fifth + 1) * actions) / 5)),
  );
  const basis = `${late} MB against ${early} MB; at most ${memory.reduce((one, other) => Math.max(one, other))} MB`;
  report({
    what: "the checker's memory, in the last fifth / in the second",
    value: late / early,
    atMost: 1.25,
    basis,
  });
  if (faults.length > 0) {
    const file = join(mkdtempSync(join(tmpdir(), 'strom-soak-')), 'record.json');
    writeFileSync(file, JSON.stringify({ faults, records }));
    say(`The actions and requests around the first faults are in ${file}`);
  }
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
});
