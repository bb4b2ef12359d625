import { expect, test } from 'vitest';
import { ACTIONS } from '../soak/actions.ts';
import { soak } from '../soak/soak.ts';

test('a short soak, with every fault at least once, breaks no promise', async () => {
  const { faults, extent } = await soak({ seed: 1, actions: 150, first: Object.keys(ACTIONS) });
  expect(faults).toEqual([]);
  expect(Math.min(...Object.values(extent))).toBeGreaterThan(0);
}, 240_000);

const ALL_AT_ONCE = 'click, then click and script at once';

test.each([
  [
    'terms',
    Array(3).fill(['new tab', 'all tabs go to one archive', 'navigate', 'navigate', 'fetch']).flat(),
    ['forbidden request', 'page under the pace'],
  ],
  ['clicks', [ALL_AT_ONCE], ['click under the pace']],
  ['scripts', [ALL_AT_ONCE], ['script under the pace']],
  ['stop', ['the human stops the agent for a while'], ['request after Stop']],
])('the checker fails when the guard knows nothing of %s', async (weakened, first, kinds) => {
  const { faults } = await soak({ seed: 1, actions: first.length, weakened, first });
  expect(faults.map((fault) => fault.split(':')[0])).toEqual(expect.arrayContaining(kinds));
});
