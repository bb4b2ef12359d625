import { expect, test } from 'vitest';
import { RESTORE_FLAGS, tryRestoring } from '../practice/restoring.ts';
import { startStage } from '../rig/stage.ts';

test.each([
  [
    "control: without the guard, Chrome asks again for the agent's page",
    false,
    ['/secret/agent', '/secret/human'],
  ],
  [
    "a restored session asks for the human's page, and not for the one refused to the agent",
    true,
    ['/secret/human'],
  ],
])('%s', async (_, guarded, asked) => {
  const stage = await startStage({ guarded, installed: true, flags: RESTORE_FLAGS });
  try {
    expect(await tryRestoring(stage)).toEqual(asked);
  } finally {
    await stage.close();
  }
});
