import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TileQueue } from '../../extension/guard/tile-queue.ts';

const kept = vi.hoisted(() => new Map());
vi.mock('../../extension/guard/lasting-store.ts', () => ({
  recall: async (key) => kept.get(key),
  keep: async (key, value) => void kept.set(key, value),
}));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  kept.clear();
});

/** When each tile of a burst leaves, if the server takes this long to answer. */
async function burst(queue, count, answerMs = 100, host = 'tiles.example') {
  const [began, times] = [performance.now(), []];
  for (let tile = 0; tile < count; tile++) {
    void queue.send(host, String(tile), async () => {
      times.push(performance.now() - began);
      setTimeout(() => queue.ended(String(tile)), answerMs);
      return true;
    });
  }
  await vi.advanceTimersByTimeAsync(100_000);
  return times;
}

test('tiles leave two at a time, and silent ones do not hold the rest for ever', async () => {
  expect(await burst(new TileQueue(), 5)).toEqual([0, 0, 100, 100, 200]);
  expect(await burst(new TileQueue(), 3, 60_000)).toEqual([0, 0, 5000]);
});

test('each refused burst doubles the gap, for that host only, and for 30 days of any worker', async () => {
  const queue = new TileQueue();
  for (const gap of [500, 1000, 2000, 2000]) {
    await Promise.all([queue.slow('tiles.example'), queue.slow('tiles.example')]);
    expect(await burst(queue, 3)).toEqual([0, gap, 2 * gap]);
  }
  expect(await burst(queue, 2, 100, 'other.example')).toEqual([0, 0]);
  expect(await burst(new TileQueue(), 2)).toEqual([0, 2000]);
  await vi.advanceTimersByTimeAsync(30 * 24 * 3600_000);
  expect(await burst(new TileQueue(), 2)).toEqual([0, 0]);
});

test('the tiles of a page that is gone, or that rests, take up no turn', async () => {
  const queue = new TileQueue();
  await queue.slow('tiles.example');
  const gone = queue.send('tiles.example', 'gone', () => Promise.reject(new Error('Invalid InterceptionId')));
  await expect(gone).rejects.toThrow();
  await queue.send('tiles.example', 'resting', async () => false);
  expect(await burst(queue, 2)).toEqual([0, 500]);
});
