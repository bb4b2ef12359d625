import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Departures } from '../../extension/guard/departures.ts';
import { RequestLog } from '../../extension/guard/request-log.ts';
import { Listeners } from '../../extension/platform/listeners.ts';

const disk = vi.hoisted(() => new Map());
vi.mock('idb', () => {
  const store = {
    put: async (hop, key) => disk.set(key, structuredClone(hop)),
    delete: async (key) => disk.delete(key),
  };
  const getAll = async () => structuredClone([...disk.values()]);
  return { openDB: async () => ({ getAll, transaction: () => ({ store }) }) };
});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  disk.clear();
});

let lastId = 0;

/** A worker with one tab of the agent's, and a host that takes all it is told. */
function worker(kind = 'connected') {
  const listeners = {};
  const batches = [];
  const link = {
    state: { kind },
    onState: new Listeners(),
    call: vi.fn(async (_, { requests }) => void batches.push(requests)),
  };
  const state = { page: { id: 1, url: 'https://archive.example/book', request: 'shown' } };
  const core = {
    link,
    departures: new Departures(),
    debugging: { on: (event, listener) => (listeners[event] = listener), onDetach: new Listeners() },
    memory: { tabs: new Map([[1, { state }]]), activity: { period: 'now' } },
    rules: { judges: (host) => host !== 'free.example', gates: ['http://127.0.0.1:9/token/'] },
    listener: (listen) => listen,
  };
  const { groups } = new RequestLog(core);
  return {
    link,
    batches,
    state,
    groups,
    /** Gives whether the request could leave. */
    ask(url = 'https://archive.example/tile') {
      const requestId = String(++lastId);
      const paused = {
        tabId: 1,
        url,
        cause: 'page',
        event: { networkId: requestId, request: { method: 'GET' } },
      };
      if (core.departures.isBarred(paused)) return false;
      core.departures.onLeave.tell(paused);
      for (const event of ['requestWillBeSentExtraInfo', 'responseReceivedExtraInfo', 'responseReceived'])
        listeners[`Network.${event}`]({ tabId: 1 }, { requestId, statusCode: 200 });
      return true;
    },
    async connect() {
      link.state = { kind: 'connected' };
      link.onState.tell(link.state);
      await vi.advanceTimersByTimeAsync(10_000);
    },
  };
}

test("a page's requests reach the host in one message, and then leave the disk", async () => {
  const { ask, batches } = worker();
  for (let tile = 0; tile < 50; tile++) ask();
  ask('https://free.example/font');
  ask('http://127.0.0.1:9/token/gate');
  await vi.advanceTimersByTimeAsync(100);
  expect([batches.length, disk.size]).toEqual([0, 50]);
  await vi.advanceTimersByTimeAsync(10_000);
  expect([batches.map(({ length }) => length), disk.size, vi.getTimerCount()]).toEqual([[50], 0, 0]);
});

test('a batch that the host fails to write is told again', async () => {
  const { ask, batches, link } = worker();
  link.call.mockRejectedValueOnce(new Error('store-locked'));
  ask();
  await vi.advanceTimersByTimeAsync(10_000);
  expect([link.call.mock.calls.length, batches.flat().length]).toEqual([2, 1]);
});

test('without a host, requests wait on disk for the next worker, and past 10,000 none may leave', async () => {
  const first = worker('crashed');
  for (let tile = 0; tile < 10_000; tile++) first.ask();
  await vi.advanceTimersByTimeAsync(100);
  expect([first.ask(), first.ask('https://free.example/')]).toEqual([false, true]);
  expect(first.link.call).not.toHaveBeenCalled();

  vi.clearAllTimers();
  const next = worker('connecting');
  await next.connect();
  expect(new Set(next.batches.flat().map(({ key }) => key)).size).toBe(10_000);
  expect([next.ask(), disk.size]).toEqual([true, 0]);
});

test('a request belongs to the save in its tab, or to the page that has been answered last', async () => {
  const { ask, batches, state, groups } = worker();
  const endSave = groups.beginSave('https://archive.example/book', 'B0001:4');
  groups.saveUses(2);
  ask();
  groups.saveUses(1);
  ask();
  endSave();
  state.next = { id: 2, url: 'https://archive.example/next', request: 'coming' };
  for (const status of [undefined, 302, 200]) {
    state.next.status = status;
    ask();
  }
  await vi.advanceTimersByTimeAsync(1000);
  const named = batches.flat().map(({ partOf }) => partOf.images ?? partOf.key);
  expect(named).toEqual(['shown', 'B0001:4', 'shown', 'shown', 'coming']);
});
