import { expect, test } from 'vitest';
import { soak } from './soak.ts';

const seed = Number(process.env.SOAK_SEED ?? 1);
const actions = Number(process.env.SOAK_ACTIONS ?? 10_000);

test(`${actions} random actions with seed ${seed} break no promise`, async () => {
  const { faults, extent, done } = await soak({ seed, actions });
  process.stdout.write(`${JSON.stringify({ extent, done }, null, 2)}\n`);
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
});
