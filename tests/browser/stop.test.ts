import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test } from 'vitest';
import { isStopped, liftStop } from '../../native-host/store/stop.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { badgeOf, browseTo, openPage, openPopup } from '../rig/pages.ts';
import { until } from '../rig/until.ts';

/** Long enough for each of the page's timers to have run several times. */
const WATCH_MS = 2500;

const stage = guardStage({ installed: true });
afterEach(async () => {
  liftStop(stage.computer.home);
  await stage.call('refresh');
});

/** A page that keeps asking, by its own timer and from a worker, of its site and of one that is not judged. */
async function pollingSite(entry = {}) {
  const site = await stage.site(entry);
  const elsewhere = `other-${site.host}`;
  const poll = (url) =>
    `setInterval(() => fetch('${url}?' + Date.now(), { mode: 'no-cors' }).catch(() => {}), 700)`;
  site.route(/^\/worker\.js/, (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(poll(`https://${elsewhere}/worker`)),
  );
  const beacons = `setInterval(() => navigator.sendBeacon('https://${elsewhere}/beacon'), 700)`;
  const sockets = `setInterval(() => new WebSocket('wss://${elsewhere}/socket'), 700)`;
  site.page(
    '/busy',
    `<h1>Busy</h1><script>${poll('/poll')}; ${beacons}; ${sockets}; new Worker('/worker.js')</script>`,
  );
  const since = (time) =>
    [...site.requests(/^/), ...stage.archive.requests(elsewhere)].filter((request) => request.time > time);
  const kindsSince = (time) => [...new Set(since(time).map(({ path }) => path.split('?')[0]))].sort();
  return {
    ...site,
    kindsSince,
    /** The control: all of it arrives. */
    async isBusy() {
      const from = performance.now();
      const all = ['/beacon', '/poll', '/socket', '/worker'];
      await expect.poll(() => kindsSince(from), { timeout: 20_000 }).toEqual(expect.arrayContaining(all));
    },
    async isSilent() {
      const from = performance.now() + 1000;
      await sleep(1000 + WATCH_MS);
      expect(kindsSince(from)).toEqual([]);
    },
  };
}

test('`strom stop` silences an open page of the agent, leaves the human alone, and only the human resumes', async () => {
  const { agent, computer } = stage;
  const [site, humans] = [await pollingSite(), await pollingSite()];
  const tabId = await agent.open(site.url('/busy'));
  await browseTo(stage, humans.url('/busy'));
  await site.isBusy();

  expect((await computer.agent('stop')).json).toEqual({ stopped: true, silentBrowsers: 0 });
  await site.isSilent();
  await humans.isBusy();
  expect(await agent.text(tabId)).toContain('Busy');

  const refused = computer.agent('resume');
  await stage.answer('no');
  expect((await refused).json).toMatchObject({ code: 'declined' });
  expect(isStopped(computer.home)).toBe(true);

  const agreed = computer.agent('resume');
  await stage.answer('yes');
  expect((await agreed).json).toMatchObject({ stopped: false });
  await site.isBusy();
});

test('a page that waits for its turn never leaves, and no other page opens, on any site', async () => {
  const { agent, computer } = stage;
  const [site, unread] = [await stage.site({ pace: { seconds: 5 } }), await stage.site()];
  const tabId = await agent.open(site.url('/1'));
  await agent.navigate(tabId, site.url('/2'));
  await until(
    async () => (await agent.tab(tabId)).title.includes('Waiting for its turn'),
    'the holding page',
  );

  await computer.ok('stop');
  await agent.settled(tabId);
  expect(await agent.text(tabId)).toMatch(
    /The human has stopped the agent[^]*End your work[^]*Code: stopped/,
  );
  for (const url of [unread.url('/1'), 'https://no-archive.test/'])
    expect(await agent.text(await agent.open(url, tabId))).toContain('Code: stopped');
  expect(await agent.text(await agent.open(unread.url('/2')))).toContain('Code: stopped');
  await sleep(Math.max(0, site.requests()[0].time + 6000 - performance.now()));
  expect(site.requests().map(({ path }) => path)).toEqual(['/1']);
  expect([...unread.requests(/^/), ...stage.archive.requests('no-archive.test')]).toEqual([]);
  const read = () => runHook(computer, before(`${CHROME}get_page_text`, { tabId }));
  expect(await read()).toMatchObject({ decision: 'deny', code: 'stopped' });

  liftStop(computer.home);
  await stage.call('refresh');
  expect((await read()).words).toContain('That is over. Open the address again.');
  await agent.open(site.url('/2'), tabId);
  expect(site.requests().map(({ path }) => path)).toEqual(['/1', '/2']);
});
