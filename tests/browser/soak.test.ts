import { expect, test } from 'vitest';
import { ACTIONS } from '../soak/actions.ts';
import { soak } from '../soak/soak.ts';

test('a short soak, with every fault at least once, breaks no promise', async () => {
  const { faults, extent } = await soak({ seed: 1, actions: 150, first: Object.keys(ACTIONS) });
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
}, 240_000);

test("the checker fails when the guard is not told the archives' terms", async () => {
  const { faults } = await soak({ seed: 1, actions: 25, weakened: true, first: Array(25).fill('navigate') });
  expect(faults.map((fault) => fault.split(':')[0])).toEqual(
    expect.arrayContaining(['forbidden request', 'gap under the pace']),
  );
});
