import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newTabState } from '../../extension/guard/navigation/state.ts';
import { step } from '../../extension/guard/navigation/step.ts';
import { reordered, replayed, replaying, RULES, TRACES } from '../rig/replay.ts';

const pathOf = (url) => url.replace('https://archive.test', '');
const sent = (tab) =>
  tab.steps.flatMap(({ event, effects }) =>
    event.kind === 'judged' && effects.some(({ kind }) => kind === 'let-go') ? pathOf(event.request.url) : [],
  );
const lastCommit = (tab) => tab.effects('tell-commit').at(-1).commit;

describe('as recorded from Chromium', () => {
  test.for([
    ['first-page', ['/book'], '/book', undefined],
    ['refused', [], '/secret/', 'forbidden-path'],
    ['paced', ['/book', '/second'], '/second', undefined],
    ['redirected', ['/permalink', '/book'], '/book', undefined],
    ['redirected-to-forbidden', ['/permalink'], '/secret/', 'forbidden-path'],
    ['forwarded', ['/permalink', '/book'], '/book', undefined],
    ['no-page', ['/nothing'], '/nothing', 'no-page'],
    ['image', ['/show'], '/show', 'needs-permission'],
    ['overtaken', ['/book', '/slow', '/second'], '/second', undefined],
    ['back', ['/book', '/second'], '/book', undefined],
    ['resting', ['/book'], '/book', 'resting'],
    ['taken-away', ['/book'], '/book', 'needs-permission'],
    ['side-panel', [], '/book', undefined],
    ['foreign-frame', ['/book', '/second'], '/second', undefined],
  ])('%s sends %j and ends on %s', ([name, requests, path, code]) => {
    const tab = replayed(name);
    const { watching, page } = tab.state;
    expect([watching.name, sent(tab), pathOf(page.url), (page.notice ?? page.rest)?.code]).toEqual([
      'watched',
      requests,
      path,
      code,
    ]);
  });

  test('the capture is told how a document came', () => {
    expect(lastCommit(replayed('first-page'))).toMatchObject({ via: [], forwarded: false, isFetched: true });
    expect(lastCommit(replayed('forwarded')).forwarded).toBe(true);
    expect(lastCommit(replayed('back')).isFetched).toBe(false);
    const { url, via } = lastCommit(replayed('redirected'));
    expect([url, ...via].map(pathOf)).toEqual(['/book#page=4', '/permalink#page=4']);
  });

  test('a redirect continues its open', () => {
    expect(
      replayed('redirected')
        .effects('judge-request')
        .map(({ continues }) => continues),
    ).toEqual([undefined, 'https://archive.test/permalink']);
  });

  test.for(['closed-while-held', 'taken-over'])('%s gives up its slot', (name) => {
    const tab = replayed(name);
    expect([tab.state.watching.name, sent(tab)]).toEqual(['released', ['/book']]);
    expect(tab.effects('give-up-slot')).not.toEqual([]);
  });

  test('a step leaves the state that it is given as it was', () => {
    for (const { before, event } of replayed('paced').steps) {
      const copy = structuredClone(before);
      step(before, event, RULES);
      expect(before).toEqual(copy);
    }
  });
});

const ANSWERS_PAUSE = ['let-go', 'block', 'redirect', 'show-notice'];
const STIRS_TAB = ['attach', 'reload', 'open', 'let-go', 'redirect', 'show-notice'];

/** What must hold in any order. Each is given a tab that has been told all its events, and then released. */
const PROMISES = {
  "a request leaves for the archive only on the host's word"(tab) {
    for (const { event, effects } of tab.steps) {
      if (event.kind === 'answered' || event.kind === 'image-judged') continue;
      for (const { request } of effects.filter(({ kind }) => kind === 'let-go'))
        if (!RULES.atGate(request.url))
          expect(event).toMatchObject({ kind: 'judged', request, passage: { kind: 'go' } });
    }
  },
  'each paused request is answered once, or is with the host'(tab) {
    for (const { event, effects, before } of tab.steps) {
      const answers = effects.filter(
        ({ kind }) => ANSWERS_PAUSE.includes(kind) || /^judge-(request|image)/.test(kind),
      );
      const isHeard = before.watching.name !== 'released' || event.kind.endsWith('judged');
      expect(answers.map(({ request }) => request.hop)).toEqual(
        event.request && isHeard ? [event.request.hop] : [],
      );
    }
  },
  'each slot is settled once'(tab) {
    const given = tab.steps.flatMap(({ event }) => event.passage?.slot ?? []);
    expect(
      tab
        .effects('report-answer')
        .flatMap(({ answer }) => answer.slot ?? [])
        .sort(),
    ).toEqual(given.sort());
  },
  "a page is reloaded once at most, and only while it holds a watched tab and Chrome's history shows it"(
    tab,
  ) {
    const reloads = tab.steps.filter(({ effects }) => effects.some(({ kind }) => kind === 'reload'));
    for (const { event, before, state } of reloads) {
      expect([before.page.hold.name, state.watching.name, event.isLeaving]).toEqual([
        'due',
        'watched',
        false,
      ]);
      expect(event.url.split('#')[0]).toBe(before.page.url.split('#')[0]);
    }
    expect(new Set(reloads.map(({ state }) => state.page.id)).size).toBe(reloads.length);
  },
  'a tab is watched only while the debugger is attached'(tab) {
    let [attached, lost] = [false, false];
    for (const { event, effects, state } of tab.steps) {
      if (event.kind === 'detached') [attached, lost] = [false, true];
      if (event.kind === 'attach-ended') attached = event.attached && !lost;
      if (effects.some(({ kind }) => kind === 'attach')) lost = false;
      if (state.watching.name === 'watched') expect(attached).toBe(true);
    }
  },
  "the human's page is never taken away, and a released tab is left alone"(tab) {
    for (const { effects, before } of tab.steps) {
      const kinds = effects.map(({ kind }) => kind);
      if (before.page?.humans) expect(kinds).not.toContain('open');
      if (before.watching.name === 'released')
        expect(kinds.filter((kind) => STIRS_TAB.includes(kind))).toEqual([]);
    }
  },
};

describe('in any order, also with the debugger lost or the tab closed at any moment', () => {
  const faults = fc.subarray([
    { kind: 'detached', byChrome: true },
    { kind: 'detached', byChrome: false },
    { kind: 'released' },
  ]);
  const tabs = fc
    .tuple(
      fc.constantFrom(...Object.values(TRACES)),
      fc.array(fc.nat(20), { minLength: 30, maxLength: 60 }),
      faults,
      fc.nat(40),
    )
    .map(([{ first, events }, picks, added, at]) => {
      const tab = reordered({ first, events: events.toSpliced(at, 0, ...added) }, picks);
      tab.tell({ kind: 'released' });
      return tab;
    });
  const samples = fc.sample(tabs, { seed: 1, numRuns: 1500 });

  test('the orders differ, and reach the archive', () => {
    const orders = new Set(samples.map(({ steps }) => steps.map(({ event }) => event.kind).join()));
    expect(orders.size).toBeGreaterThan(1000);
    expect(samples.filter((tab) => sent(tab).length > 0).length).toBeGreaterThan(300);
  });

  test.for(Object.keys(PROMISES))('%s', (name) => samples.forEach(PROMISES[name]));
});

test('a tab that comes to the gate while attaching fails on its new-tab page is attached after all', () => {
  const tab = replaying(newTabState(false));
  const failure = { kind: 'attach-ended', attached: false, url: 'chrome://newtab/' };
  tab.tell({ kind: 'prompted' });
  tab.tell({ kind: 'prompted' });
  expect(tab.tell(failure)).toEqual([{ kind: 'attach' }]);
  expect(tab.tell(failure)).toEqual([]);
});

describe('a navigation that began before the debugger came', () => {
  const SHOWN = { attachment: 1, url: 'https://other.test/', isLeaving: false, isLoading: true };
  function attachedTab() {
    const tab = replaying(newTabState(false));
    tab.tell({ kind: 'prompted' });
    tab.tell({ kind: 'attach-ended', attached: true, url: SHOWN.url });
    return tab;
  }
  const after = (tab, look) => (tab.tell({ kind: 'looked', ...SHOWN, ...look }), tab.state.watching.name);

  test('keeps the tab from being watched until it has ended', () => {
    const tab = attachedTab();
    expect([after(tab, {}), after(tab, { isLoading: false, isLeaving: true })]).toEqual([
      'attached',
      'attached',
    ]);
    tab.tell({ kind: 'navigation-changed', ended: true });
    expect(after(tab, {})).toBe('watched');
  });

  test('is taken on from the gate though the debugger never told of its page', () => {
    const [tab, url] = [attachedTab(), 'http://127.0.0.1:9/gate/agent?https://archive.test/book'];
    expect([RULES.atGate(url)?.url, after(tab, { url })]).toEqual(['https://archive.test/book', 'attaching']);
    tab.tell({ kind: 'attach-ended', attached: true, url });
    expect([after(tab, { url, attachment: 2 }), tab.effects('reload').length]).toEqual(['watched', 1]);
  });

  test('is not taken for ended on a look from before the debugger was lost', () => {
    const tab = attachedTab();
    tab.tell({ kind: 'detached', byChrome: true });
    tab.tell({ kind: 'attach-ended', attached: true, url: SHOWN.url });
    expect(after(tab, { isLoading: false })).toBe('attached');
  });

  test('nor on what was heard before the human cancelled the debugging', () => {
    const tab = attachedTab();
    after(tab, { isLoading: false });
    expect(tab.tell({ kind: 'detached', byChrome: false }).map(({ kind }) => kind)).not.toContain('attach');
    tab.tell({ kind: 'prompted' });
    tab.tell({ kind: 'attach-ended', attached: true, url: SHOWN.url });
    expect(after(tab, { attachment: 2 })).toBe('attached');
  });
});
