import { afterEach, expect, test } from 'vitest';
import { isStopped, liftStop } from '../../native-host/store/stop.ts';
import { startSocketServer } from '../practice/socket-server.ts';
import { clickOn } from '../practice/stand-in-agent.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { badgeOf, breakHost, browseTo, closePage, openPage, openPopup } from '../rig/pages.ts';
import { sleep, until } from '../rig/until.ts';
import { openPanel } from '../rig/waiting-page.ts';

/** Long enough for each of the page's timers to have run several times. */
const WATCH_MS = 2500;

const stage = guardStage({ installed: true });
afterEach(async () => {
  liftStop(stage.computer.home);
  await stage.call('refresh');
});

const badgeShows = (tabId, text) =>
  expect.poll(() => badgeOf(stage, tabId), { timeout: 20_000 }).toMatchObject({ text });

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

test('a WebSocket that is open already sends nothing more, from a page, a frame or a worker', async () => {
  const [site, server] = [await stage.site(), await startSocketServer()];
  const talk = (name) =>
    `const socket = new WebSocket('${server.url}/${name}'); socket.onopen = () => setInterval(() => socket.send('more'), 300)`;
  site.route(/^\/worker\.js/, (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(talk('worker')),
  );
  const framed = await stage.site();
  framed.page('/frame', `<script>${talk('frame')}</script>`);
  site.page(
    '/talks',
    `<script>${talk('page')}; new Worker('/worker.js')</script><iframe src="${framed.url('/frame')}"></iframe>`,
  );
  const heardSince = (from) =>
    [...new Set(server.log.flatMap(({ time, path }) => (time > from ? path : [])))].sort();
  const allTalk = (from) =>
    expect.poll(() => heardSince(from), { timeout: 20_000 }).toEqual(['/frame', '/page', '/worker']);
  await stage.agent.open(site.url('/talks'));
  await allTalk(0);

  await stage.computer.ok('stop');
  const from = performance.now() + 1000;
  await sleep(1000 + WATCH_MS);
  expect(heardSince(from)).toEqual([]);

  await stage.stopWorker();
  await stage.connected();
  liftStop(stage.computer.home);
  await stage.call('refresh');
  await allTalk(from);
});

test('the button in the popup stops, every page and badge shows it, and the side panel resumes', async () => {
  const site = await pollingSite();
  const tabId = await stage.agent.open(site.url('/busy'));
  const humans = await browseTo(stage, site.url('/mine'));
  const panel = await openPanel(stage);
  await site.isBusy();

  const popup = await openPopup(stage, humans);
  await popup.push('Stop the agent');
  await site.isSilent();
  expect(isStopped(stage.computer.home)).toBe(true);
  for (const page of [popup, panel]) await page.shows('The agent is stopped');
  for (const id of [tabId, humans, undefined]) await badgeShows(id, 'STOP');
  await popup.waitFor('.stop-bar button');
  await clickOn(popup, '.stop-bar button', { clickCount: 2 });
  await sleep(300);
  expect(isStopped(stage.computer.home), 'after the rest of a double click').toBe(true);

  await panel.push('Resume');
  await site.isBusy();
  await badgeShows(humans, '✓');
  await panel.push('Stop the agent');
  await until(() => isStopped(stage.computer.home), 'the Stop');
  await closePage(stage, panel);
});

test('with the host hung, the button stops the tabs, and the rest of the computer hears of it', async () => {
  const site = await pollingSite();
  await stage.agent.open(site.url('/busy'));
  const page = await openPage(stage, 'activity');
  await site.isBusy();
  const pid = stage.hostPid();
  process.kill(pid, 'SIGSTOP');
  try {
    await page.push('Stop the agent');
    await site.isSilent();
    await page.shows('The agent is stopped');
    await badgeShows(undefined, 'STOP');
    await until(() => isStopped(stage.computer.home), 'the Stop to be stored');
  } finally {
    // The extension may have had it replaced by now.
    if (stage.hostPid() === pid) process.kill(pid, 'SIGCONT');
  }
  await stage.connected();
  await page.push('Resume');
  await site.isBusy();
});

test('with no host at all, the extension holds the Stop through restarts, and tells the next host', async () => {
  const site = await pollingSite();
  await stage.agent.open(site.url('/busy'));
  const page = await openPage(stage, 'activity');
  await site.isBusy();
  const mend = breakHost(stage, 'missing');
  try {
    await page.waitFor('[data-link="missing"]');
    await site.isBusy();
    await page.push('Stop the agent');
    await site.isSilent();
    await page.push('Resume');
    await page.waitFor('.stop-bar [role="alert"]');

    await stage.restart();
    await (await openPage(stage, 'activity')).shows('The agent is stopped');
    await badgeShows(undefined, 'STOP');
    expect(isStopped(stage.computer.home)).toBe(false);
  } finally {
    mend();
  }
  await until(() => isStopped(stage.computer.home), 'the host to be told');
  await stage.connected();
  expect(await stage.agent.text(await stage.agent.open(site.url('/later')))).toContain('Code: stopped');
  expect(site.requests(/later/)).toEqual([]);
});

test('a Stop that was made with the browser closed holds when it starts', async () => {
  const site = await stage.site();
  await stage.browser.close();
  await until(() => stage.hostPid() === undefined, 'the host to end');
  expect(await stage.computer.ok('stop')).toMatchObject({ stopped: true });
  await stage.launch();
  await badgeShows(undefined, 'STOP');
  expect(await stage.agent.text(await stage.agent.open(site.url('/1')))).toContain('Code: stopped');
  expect(site.requests(/^/)).toEqual([]);
});

test('the human can take a stopped tab over and use it', async () => {
  const site = await pollingSite();
  const tabId = await stage.agent.open(site.url('/busy'));
  await stage.computer.ok('stop');
  await site.isSilent();
  await (await openPopup(stage, tabId)).push('Take over');
  await site.isBusy();
});
