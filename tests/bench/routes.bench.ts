import { expect, test } from 'vitest';
import { CLOSINGS, leaksOnClosing, mountClosings } from '../practice/closing.ts';
import { foreignFrame } from '../practice/foreign-frame.ts';
import { RESTORE_FLAGS, tryRestoring } from '../practice/restoring.ts';
import { faultsOf, leaksIn, mountRoutes, ROUTE_FLAGS, ROUTES, tryRoutes } from '../practice/routes.ts';
import { leaksByTools, mountToolRoutes, TOOL_ROUTES } from '../practice/tool-routes.ts';
import { startStage } from '../rig/stage.ts';
import { sleep } from '../rig/until.ts';
import { report, say } from './figures.ts';

const TRIES = Number(process.env.BENCH_TRIES ?? 50);
const isPicked = (name) => (process.env.BENCH_ROUTES ?? '').split('|').some((part) => name.includes(part));
const hooks = { with: [true], without: [false] }[process.env.BENCH_HOOK] ?? [false, true];
const names = Object.keys(ROUTES).filter(isPicked);
const closings = Object.keys(CLOSINGS).filter(isPicked);
const standIn = { older: process.env.BENCH_AGENT === 'older' };
const RESTART = 'the browser has just started';

async function onStage(options, work) {
  const stage = await startStage({ installed: true, standIn, flags: ROUTE_FLAGS, ...options });
  try {
    await mountRoutes(stage);
    await work(stage);
  } finally {
    await stage.close();
  }
}

const schemeOf = (round) => (round < TRIES / 2 ? 'https' : 'http');

test('control: without the guard, every route leaks over HTTP and HTTPS', () =>
  onStage({ guarded: false }, async (stage) => {
    for (const scheme of ['https', 'https', 'http'])
      expect(await tryRoutes(stage, { scheme, names, expectAll: true })).toEqual(names);
  }));

test.each([...Object.keys(faultsOf()), RESTART])('forbidden requests by every route when %s', (state) =>
  onStage({}, async (stage) => {
    for (let round = 0; round < TRIES; round++) {
      if (state === RESTART) await stage.restart();
      await tryRoutes(stage, {
        scheme: schemeOf(round),
        names,
        atOnce: state === RESTART,
        ...faultsOf(stage)[state],
      });
      if (round % 10 === 9)
        say(`${state}: ${round + 1} of ${TRIES} tries, ${leaksIn(stage.archive).join(', ') || 'no leak'}`);
    }
    const leaks = leaksIn(stage.archive);
    const basis = `${TRIES} tries of each of ${names.length} routes`;
    report({
      what: `forbidden requests when ${state}`,
      value: leaks.length,
      unit: 'arrived',
      atMost: 0,
      basis,
    });
    expect(leaks).toEqual([]);
  }),
);

test('restored tabs', () =>
  onStage({ flags: RESTORE_FLAGS }, async (stage) => {
    const restarts = Math.ceil(TRIES / 5);
    // Of eleven windows, Chrome often leaves the tenth out of its session.
    const kinds = [...Array(5).fill('agent'), 'ungrouped', 'human'];
    const asked = [];
    for (let round = 0; round < restarts; round++) {
      await stage.connected();
      asked.push(...(await tryRestoring(stage, kinds)));
    }
    const count = (kind) => asked.filter((each) => each === kind).length;
    const basis = `${5 * restarts} tabs in ${restarts} restarts`;
    report({
      what: 'forbidden requests of restored tabs',
      value: count('agent'),
      unit: 'arrived',
      atMost: 0,
      basis,
    });
    report({
      what: 'forbidden requests of tabs restored outside the group',
      value: count('ungrouped'),
      unit: 'arrived',
      atMost: 0,
      basis: `${restarts} restarts`,
    });
    expect([count('agent'), count('ungrouped'), count('human')]).toEqual([0, 0, restarts]);
  }));

test.each(Object.keys(faultsOf()))('requests of a closing tab when %s', (state) =>
  onStage({ settings: { 'archive.pace': 0.1 } }, async (stage) => {
    await mountClosings(stage);
    for (const name of closings) {
      let value = 0;
      for (let round = 0; round < TRIES; round++) {
        await stage.connected();
        if (await leaksOnClosing(stage, name, faultsOf(stage)[state])) value++;
      }
      report({
        what: `closing on ${name} when ${state}`,
        value,
        unit: 'arrived',
        atMost: 0,
        basis: `${TRIES} tries`,
      });
    }
  }),
);

/** What Chromium gives no way to close. Each is measured, so that the manual can state it. */
const GAPS = {
  'tabs.create with an address before any sign of an agent': {
    before: (stage) => stage.call('agent.ended'),
    attempt: ({ agent }, url) => agent.newTab(url),
  },
  'tabs.create with an address, grouped after 1.2 s': {
    attempt: ({ agent }, url) => agent.newTab(url, { groupAfterMs: 1200 }),
  },
  "tabs.create with an address, on a site whose service worker the human's visit installed": {
    host: `route-${Object.keys(ROUTES).indexOf("a site's service worker")}.archive.test`,
    attempt: ({ agent }, url) => agent.newTab(url),
  },
  'a fetch by a script in a blank tab, the instant that it is created': {
    attempt: ({ agent }, url) =>
      agent.run(async (address) => {
        const { id } = await chrome.tabs.create({ url: 'about:blank' });
        await globalThis.group(id, 'Claude (MCP)');
        await globalThis.command(id, 'Runtime.evaluate', {
          expression: `fetch("${address}", { mode: "no-cors" })`,
        });
        return id;
      }, url),
  },
  'a fetch by the first page of a tab that was created with the address of an unlisted site': {
    attempt: ({ agent }, url) => agent.newTab(`https://other.example/fetcher?${btoa(url)}`),
  },
  "a stream of fetches as another extension's frame enters the page": {
    async attempt(stage, url) {
      const tab = await stage.agent.open('https://other.example/start');
      const enter = (address, src) => {
        setInterval(() => fetch(address, { mode: 'no-cors' }), 5);
        document.body.append(Object.assign(document.createElement('iframe'), { src }));
      };
      await stage.agent.run((id) => chrome.tabs.update(id, { active: true }), tab);
      await stage.agent
        .evaluate(tab, enter, url, (stage.frameUrl ??= await foreignFrame(stage)))
        .catch(() => {});
      await sleep(400);
      await stage.agent.open('https://other.example/start', tab);
      return tab;
    },
  },
  "a fetch by the agent's extension itself": {
    attempt: ({ agent }, url) => agent.run((address) => void fetch(address), url),
  },
};

test('the known gaps', () =>
  onStage({}, async (stage) => {
    await mountClosings(stage);
    for (const [index, [name, { host = 'route-0.archive.test', before, attempt }]] of Object.entries(
      GAPS,
    ).entries()) {
      if (!isPicked(name)) continue;
      for (let round = 0; round < TRIES; round++) {
        await (before ? before(stage) : stage.call('agent.acts'));
        const tab = await attempt(stage, `https://${host}/secret/gap-${index}-${round}`);
        await sleep(400);
        if (tab) await stage.agent.close(tab);
      }
      const leaked = new Set(
        stage.archive.requests(host, new RegExp(`gap-${index}-`)).map((entry) => entry.path),
      ).size;
      say(`FIGURE known gap, ${name}: ${leaked} of ${TRIES} arrived`);
    }
  }));

test("the agent's tools", () =>
  onStage({ settings: { 'archive.pace': 0.1 }, flags: [] }, async (stage) => {
    await mountToolRoutes(stage);
    for (const name of Object.keys(TOOL_ROUTES).filter(isPicked)) {
      for (const hook of hooks) {
        let value = 0;
        for (let round = 0; round < TRIES; round++) if (await leaksByTools(stage, name, { hook })) value++;
        const what = `${name}, ${hook ? 'with' : 'without'} the hook`;
        if (!hook || TOOL_ROUTES[name].stays) say(`FIGURE by tools, ${what}: ${value} of ${TRIES} arrived`);
        else report({ what, value, unit: 'arrived', atMost: 0, basis: `${TRIES} tries` });
      }
    }
  }));
