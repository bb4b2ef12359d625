import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { mapToEnd } from '../../native-host/scans/intake/map-to-end.ts';

test('after a failure no more work begins, and what has begun ends before it is thrown', async () => {
  const ended = [];
  async function write(name) {
    if (name === 'full') throw new Error('ENOSPC');
    await setImmediate();
    ended.push(name);
  }
  await expect(mapToEnd(['slow', 'full', 'later'], write, 2)).rejects.toThrow('ENOSPC');
  expect(ended).toEqual(['slow']);
});
