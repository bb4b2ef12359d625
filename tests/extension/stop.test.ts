import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Departures } from '../../extension/guard/departures.ts';
import { step } from '../../extension/guard/navigation/step.ts';
import { RulesInForce } from '../../extension/guard/rules-in-force.ts';
import { Stop } from '../../extension/guard/stop.ts';
import { Listeners } from '../../extension/platform/listeners.ts';
import { replayed, RULES } from '../rig/replay.ts';
import { sleep } from '../rig/until.ts';

const lasting = vi.hoisted(() => new Map());
vi.mock('../../extension/guard/lasting-store.ts', () => ({
  recall: async (key) => lasting.get(key),
  keep: async (key, value) => void lasting.set(key, structuredClone(value)),
}));

const GATE = 'http://127.0.0.1:9/gate/';
const book = (stopped) => ({ gate: GATE, agentIds: [], everySite: false, stopped, sites: [] });
const settle = () => vi.advanceTimersByTimeAsync(0);

/** A worker that has just started. `heard` is what reached a host; the link's own answers only if `host.answers`. */
async function startWorker(host = { answers: false, starts: async () => {} }) {
  const heard = [];
  const rules = new RulesInForce();
  const ready = rules.recall();
  const link = {
    state: { kind: 'connected' },
    onState: new Listeners(),
    async callWithin(_, method) {
      if (!host.answers) throw new Error('host-down');
      heard.push(method);
    },
    withOwnHost: (work) =>
      work(async (method) => (method === 'hello' ? host.starts() : heard.push(`${method} alone`))),
  };
  const memory = { takenOver: new Map([[2, '']]) };
  const departures = new Departures();
  const listener = (listen) => () => void ready.then(listen).catch(() => {});
  const stop = new Stop({ departures, link, memory, rules, ready, listener }, async () => {});
  await settle();
  const bars = (tabId = 1, url = 'https://any.example/') => departures.isBarred({ tabId, url });
  return { stop, rules, link, heard, bars };
}

beforeEach(() => {
  vi.useFakeTimers();
  lasting.clear();
});
afterEach(() => vi.useRealTimers());

describe("the button's Stop", () => {
  test('bars all but the gate and a tab that was taken over', async () => {
    const { stop, rules, bars } = await startWorker();
    await rules.update(book(false));
    expect(bars()).toBe(false);
    await stop.press();
    expect([bars(), bars(2), bars(1, `${GATE}new?https://any.example/`)]).toEqual([true, false, false]);
  });

  test('outlasts a restart and a rulebook that does not know of it, until a host has it and ends it', async () => {
    const noHost = { answers: false, starts: () => Promise.reject(new Error('missing')) };
    await (await startWorker(noHost)).stop.press();

    const { rules, link, heard, bars } = await startWorker(noHost);
    await rules.update(book(false));
    expect([bars(), heard]).toEqual([true, []]);
    noHost.answers = true;
    link.onState.tell(link.state);
    await settle();
    expect(heard).toEqual(['agent.stop']);

    await rules.update(book(true));
    expect((await startWorker(noHost)).bars()).toBe(true);
    await rules.update(book(false));
    expect([bars(), (await startWorker(noHost)).bars()]).toEqual([false, false]);
  });

  test('goes to a host of its own when the link is silent, and is not ended without an answer', async () => {
    const { stop, heard, bars } = await startWorker();
    await stop.press();
    await settle();
    expect(heard).toEqual(['agent.stop alone']);
    await expect(stop.resume()).rejects.toThrow('host-down');
    expect(bars()).toBe(true);
  });

  test('is not made anew by that host, if it starts only after the human has resumed', async () => {
    const { stop, rules, heard } = await startWorker({ answers: false, starts: () => sleep(400) });
    await stop.press();
    for (const stopped of [true, false]) await rules.update(book(stopped));
    await vi.advanceTimersByTimeAsync(400);
    expect(heard).toEqual([]);
  });
});

describe("a tab's navigation during a Stop", () => {
  const STOPPED_RULES = { ...RULES, stopped: true };
  const kindsOf = (effects) => effects.map(({ kind, notice }) => notice?.code ?? kind);
  const stepWhere = (trace, fits) => replayed(trace).steps.findLast(fits);

  test.for(['asked', 'judged'])('a page that is %s gives way to the refusal', (kind) => {
    const { before, event, effects } = stepWhere('paced', ({ event: each }) => each.kind === kind);
    expect(kindsOf(effects)).toContain(kind === 'asked' ? 'judge-request' : 'let-go');
    const stopped = kindsOf(step(before, event, STOPPED_RULES).effects);
    expect(stopped).toContain('stopped');
    expect(stopped.filter((each) => ['judge-request', 'let-go'].includes(each))).toEqual([]);
  });

  test('a holding page waits no longer, without a word from the host', () => {
    const { state } = stepWhere('paced', (each) => each.state.page?.hold?.name === 'waiting');
    const holdAfter = (rules) => step(state, { kind: 'rules-changed' }, rules).state.page.hold.name;
    expect([holdAfter(RULES), holdAfter(STOPPED_RULES)]).toEqual(['waiting', 'due']);
  });

  test('a page that is shown stays, unlike on a site that has closed', () => {
    const { state } = replayed('first-page');
    const judged = (code) => ({
      kind: 'page-judged',
      page: state.page.id,
      refusal: { code, message: '', hint: '' },
    });
    expect(kindsOf(step(state, judged('manual-only'), RULES).effects)).toContain('open');
    expect(step(state, judged('stopped'), STOPPED_RULES).effects).toEqual([]);
  });
});
