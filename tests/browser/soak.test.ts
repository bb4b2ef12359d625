import { expect, test } from 'vitest';
import { ACTIONS } from '../soak/actions.ts';
import { soak } from '../soak/soak.ts';

test('a short soak, with every fault at least once, breaks no promise', async () => {
  const { faults, extent } = await soak({ seed: 1, actions: 150, first: Object.keys(ACTIONS) });
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
}, 240_000);

test("the checker fails when the guard is not told the archives' terms", async () => {
  const first = Array(3)
    .fill(['new tab', 'all tabs go to one archive', 'navigate', 'navigate', 'fetch'])
    .flat();
  const { faults } = await soak({ seed: 1, actions: first.length, weakened: true, first });
  expect(faults.map((fault) => fault.split(':')[0])).toEqual(
    expect.arrayContaining(['forbidden request', 'gap under the pace']),
  );
});
