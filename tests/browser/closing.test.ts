import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CLOSINGS, leaksOnClosing, mountClosings } from '../practice/closing.ts';
import { startStage } from '../rig/stage.ts';

describe.each([
  // Each is a race, which not every try wins.
  { title: 'control: a closing tab without the guard', guarded: false, tries: 40 },
  { title: 'a closing tab', guarded: true, tries: 2 },
])('$title', ({ guarded, tries }) => {
  let stage;
  beforeAll(async () => {
    stage = await startStage({ guarded, settings: { 'archive.pace': 0.1 } });
    await mountClosings(stage);
  });
  afterAll(() => stage?.close());

  test.each(Object.keys(CLOSINGS))(`${guarded ? 'does not let out' : 'lets out'} %s`, async (name) => {
    let leaked = false;
    for (let round = 0; round < tries && !leaked; round++) leaked = await leaksOnClosing(stage, name);
    expect(leaked).toBe(!guarded);
  });
});
