import { expect, test } from 'vitest';
import { Arriving } from '../../extension/capture/download.ts';

test('the parts of two downloads that arrive in turns are not mixed', () => {
  const arriving = new Arriving();
  const part = (name, index) =>
    arriving.add({ tabId: 1, name, base64: name + index, index, last: index === 1 });
  expect([part('a', 0), part('b', 0), part('a', 1), part('b', 1)]).toEqual([
    undefined,
    undefined,
    ['a0', 'a1'],
    ['b0', 'b1'],
  ]);
});
