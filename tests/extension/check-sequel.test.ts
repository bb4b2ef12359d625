import { expect, test } from 'vitest';
import { liesBehindCheck } from '../../extension/ui/worker/check-sequel.ts';

test.for([
  ['/book?id=1', '/book?id=1#40', true],
  ['/book?id=1', '/book?id=1&altcha=abc', true],
  ['/book?__cf_chl_rt_tk=abc', '/book', true],
  ['/verify?return=%2Fbook%3Fid%3D1', '/book?id=1', true],
  ['/verify?return=%2Fbook%3Fid%3D1', '/', false],
  ['/book?id=1', '/book?id=2', false],
  ['/index.php', '/index.php?page=help', false],
  ['/book', 'https://elsewhere.example/book', false],
  ['/book', 'about:blank', false],
])('from a check at %s to %s: %s', ([check, now, passed]) => {
  const whole = (path) => new URL(path, 'https://fara.example').href;
  expect(liesBehindCheck(whole(check), whole(now))).toBe(passed);
});
