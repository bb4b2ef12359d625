import { describe, expect, test } from 'vitest';
import { ScanTimeout } from '../../extension/capture/scan-timeout.ts';
import { TilePace } from '../../extension/capture/tile-pace.ts';

/** `paintAt` says how the tab stands at each moment of a clock that moves only by sleeping. */
function waiting(paintAt) {
  const clock = { now: 0, told: [] };
  const sleep = async (ms) => void (clock.now += ms);
  const timeout = new ScanTimeout({
    now: () => clock.now,
    sleep,
    paint: async () => paintAt(clock.now),
    unpainted: async (forMs) => void clock.told.push(forMs),
  });
  const untilOver = async (each = () => {}) => {
    for (await timeout.untilPainted(); !timeout.isOver; await timeout.untilPainted()) {
      each();
      await sleep(250);
    }
    return clock.now;
  };
  return { clock, timeout, untilOver };
}

describe('the wait for a scan', () => {
  test('is over after 30 s of a painted tab', async () => {
    expect(await waiting(() => 'painted').untilOver()).toBe(30_000);
  });

  test('does not count time behind another tab, however often that happens', async () => {
    const hidden = (now) => (now >= 5000 && now < 34_000) || (now >= 40_000 && now < 69_000);
    const { untilOver, clock } = waiting((now) => (hidden(now) ? 'behind-tab' : 'painted'));
    expect(await untilOver()).toBeGreaterThanOrEqual(30_000 + 2 * 29_000);
    expect(clock.told.filter((forMs) => forMs === 0)).toHaveLength(2);
  });

  test.for([
    ['behind-tab', 'tab-hidden'],
    ['minimised', 'window-minimised'],
    ['covered', 'not-painted'],
  ])('gives up after 30 s %s', async ([paint, code]) => {
    const { untilOver, clock } = waiting((now) => (now < 10_000 ? 'painted' : paint));
    await expect(untilOver()).rejects.toMatchObject({ code });
    expect(clock.now).toBe(40_000);
  });

  test('begins anew with each tile', async () => {
    const { untilOver, clock, timeout } = waiting(() => 'painted');
    const end = await untilOver(() => [20_000, 45_000].includes(clock.now) && timeout.renew());
    expect(end).toBe(75_250);
  });
});

test('however unevenly tiles reach the server, it never sees four in a second', () => {
  const pace = new TilePace();
  const arrivals = [];
  let now = 0;
  for (const delay of [300, 1, 1, 1, 250, 0, 0, 0, 900, 5, 5, 5, 5]) {
    now += pace.waitAt(now);
    arrivals.push(now + delay);
    pace.note(now, (now += delay));
  }
  for (const [at, time] of arrivals.slice(3).entries())
    expect(time - arrivals[at]).toBeGreaterThanOrEqual(1000);
});
