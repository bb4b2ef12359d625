// `npm run traces` records what real Chromium tells the guard's navigation, for tests/extension/navigation.test.ts.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, test } from 'vitest';
import { foreignFrame } from '../practice/foreign-frame.ts';
import { ROOT } from '../rig/computer.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { openPopup } from '../rig/pages.ts';
import { sleep, until } from '../rig/until.ts';

const extensionDir = mkdtempSync(join(tmpdir(), 'strom-recording-'));

/** In this build alone, the worker keeps each step's event, and a tab's state before its first. */
const recording = {
  name: 'recording',
  transform: (code, id) =>
    id.endsWith('/navigation/step.ts')
      ? `${code.replace('export function step', 'function pureStep')}
        export function step(state, event, rules) {
          (globalThis.steps ??= []).push({ state, event });
          return pureStep(state, event, rules);
        }`
      : undefined,
};

beforeAll(() =>
  build({
    configFile: join(ROOT, 'build/extension.config.ts'),
    plugins: [recording],
    build: { outDir: extensionDir, emptyOutDir: true },
  }),
);
const stage = guardStage({ extensionDir, settings: { 'archive.pace': 0.1 } });
afterAll(() => rmSync(extensionDir, { recursive: true }));

const goes = (path) => (_, response) => response.writeHead(302, { location: path }).end();
const titled = (tab, words) => until(async () => (await stage.agent.tab(tab)).title.includes(words));

/** Each uses one tab of the agent's, and gives it. */
const SCENARIOS = {
  'first-page': { act: (agent, site) => agent.open(site.url('/book')) },
  refused: { act: (agent, site) => agent.open(site.url('/secret/')) },
  paced: {
    entry: { pace: { seconds: 3 } },
    act: async (agent, site) => agent.open(site.url('/second'), await agent.open(site.url('/book'))),
  },
  redirected: {
    act: (agent, site) => (
      site.route(/^\/permalink/, goes('/book')),
      agent.open(site.url('/permalink#page=4'))
    ),
  },
  'redirected-to-forbidden': {
    act: (agent, site) => (site.route(/^\/permalink/, goes('/secret/')), agent.open(site.url('/permalink'))),
  },
  forwarded: {
    async act(agent, site) {
      site.page('/permalink', '<script>location.replace("/book")</script><title>Forwarding</title>');
      const tab = await agent.open(site.url('/permalink'));
      await titled(tab, 'Practice');
      return tab;
    },
  },
  'no-page': {
    act: (agent, site) => (site.page('/nothing', '', { status: 204 }), agent.open(site.url('/nothing'))),
  },
  image: {
    entry: { tier: 'restricted' },
    act(agent, site) {
      site.route(/^\/show/, (_, response) =>
        response.writeHead(200, { 'content-type': 'image/jpeg' }).end('x'),
      );
      return agent.open(site.url('/show'));
    },
  },
  overtaken: {
    async act(agent, site) {
      site.route(/^\/slow/, () => {});
      const tab = await agent.open(site.url('/book'));
      await agent.navigate(tab, site.url('/slow'));
      await until(() => site.requests(/slow/).length > 0);
      return agent.open(site.url('/second'), tab);
    },
  },
  back: {
    async act(agent, site) {
      const tab = await agent.open(site.url('/second'), await agent.open(site.url('/book')));
      await agent.evaluate(tab, 'history.back()');
      await until(async () => (await agent.settled(tab)).url === site.url('/book'));
      return tab;
    },
  },
  resting: {
    act: (agent, site) => (site.page('/book', '', { status: 429 }), agent.open(site.url('/book'))),
  },
  'taken-away': {
    entry: { tier: 'restricted', browserOnly: true },
    async act(agent, site) {
      await stage.permit(site.host);
      const tab = await agent.open(site.url('/book'));
      await stage.permit(site.host, null);
      await titled(tab, 'Not opened');
      return tab;
    },
  },
  'side-panel': {
    entry: { tier: 'forbidden' },
    async act(agent, site) {
      await stage.browser.send('Target.createTarget', { url: site.url('/book') });
      await sleep(2000);
      const { id } = (await agent.tabs()).find(({ url }) => url === site.url('/book'));
      await agent.openSidePanel(id);
      return id;
    },
  },
  'foreign-frame': {
    async act(agent, site) {
      const tab = await agent.open(site.url('/book'));
      const show = (src) =>
        void document.body.append(Object.assign(document.createElement('iframe'), { src }));
      await agent.evaluate(tab, show, await foreignFrame(stage)).catch(() => {});
      await sleep(1000);
      return agent.open(site.url('/second'), tab);
    },
  },
  'closed-while-held': {
    entry: { pace: { seconds: 25 } },
    async act(agent, site) {
      const tab = await agent.open(site.url('/book'));
      await agent.navigate(tab, site.url('/second'));
      await titled(tab, 'Waiting');
      await agent.close(tab);
    },
  },
  'taken-over': {
    async act(agent, site) {
      const tab = await agent.open(site.url('/book'));
      await (await openPopup(stage, tab)).push('Take over');
    },
  },
};

test.for(Object.entries(SCENARIOS))('%s', async ([name, { entry, act }]) => {
  const site = await stage.site(entry);
  const worker = await stage.worker();
  await sleep(500);
  await worker.evaluate('globalThis.steps = []');
  await act(stage.agent, site);
  await sleep(1000);
  const steps = await worker.evaluate('steps');
  const lines = [steps[0].state, ...steps.map(({ event }) => event)].map(
    (each) => `${JSON.stringify(each)}\n`,
  );
  const text = lines
    .join('')
    .replaceAll(site.host, 'archive.test')
    .replace(/http:\/\/127\.0\.0\.1:\d+\/\w+\//g, 'http://127.0.0.1:9/gate/');
  writeFileSync(join(ROOT, `tests/fixtures/traces/${name}.jsonl`), text);
  await worker.detach();
});
