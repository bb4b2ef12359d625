import { afterAll, beforeAll, expect, test } from 'vitest';
import { CLOSINGS, leaksOnClosing, mountClosings } from '../practice/closing.ts';
import { startStage } from '../rig/stage.ts';

/** Each is a race, which not every try wins. */
const MOST_TRIES = 40;
const FEWEST_TRIES = 2;

const stages = [];
beforeAll(async () => {
  for (const guarded of [false, true]) {
    stages.push(await startStage({ guarded, settings: { 'archive.pace': 0.1 } }));
    await mountClosings(stages.at(-1));
  }
});
afterAll(() => Promise.all(stages.map((stage) => stage.close())));

test.each(Object.keys(CLOSINGS))(
  'a closing tab does not let out %s, in as many tries as one without the guard needs',
  async (name) => {
    const tries = [];
    const controlHasLeaked = () => tries.some(([control]) => control);
    while (tries.length < (controlHasLeaked() ? FEWEST_TRIES : MOST_TRIES))
      tries.push(await Promise.all(stages.map((stage) => leaksOnClosing(stage, name))));
    expect(controlHasLeaked(), 'the control').toBe(true);
    expect(tries.filter(([, guarded]) => guarded)).toEqual([]);
  },
);
