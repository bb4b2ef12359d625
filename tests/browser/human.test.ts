import { describe, expect, test } from 'vitest';
import { guardStage } from '../rig/guard-stage.ts';
import { openPopup } from '../rig/pages.ts';
import { sleep, until } from '../rig/until.ts';

const HOME = `<a id=link href=/secret/link>link</a> <a id=middle href=/secret/middle>middle</a>
  <a id=blank target=_blank href=/secret/blank>blank</a> <img src=/secret/scan.jpg>
  <form method=post target=_blank action=/secret/search><input name=name value=Novák><button id=search>Search</button></form>
  <form method=post action=/secret/login><input name=user value=anna><button id=login>Log in</button></form>`;

const stage = guardStage();

/** The strictest of archives, which the human may use all the same. */
async function closedSite() {
  const site = await stage.site({ tier: 'forbidden', pace: { seconds: 60 } });
  site.page('/secret/home', HOME);
  site.route(/^\/secret\/login/, (_, response) => {
    response
      .writeHead(303, { location: '/secret/home?again', 'set-cookie': 'login=1; SameSite=Strict' })
      .end();
  });
  return site;
}

async function openAsHuman(url) {
  const page = await stage.humanTab(url);
  await until(
    async () => (await page.evaluate('document.readyState === "complete" && location.href')) === url,
    url,
  );
  return page;
}

/** Uses the archive in every ordinary way, and checks what it received. */
async function browse() {
  const site = await closedSite();
  const arrived = (path) =>
    until(() => site.requests(new RegExp(`^/secret/${path}`)).find((each) => each.status), path);
  const page = await openAsHuman(site.url('/secret/home'));
  await page.click('#login');
  await until(
    async () => (await page.evaluate('document.readyState === "complete" && location.search')) === '?again',
  );
  for (const [selector, options] of [['#middle', { button: 'middle' }], ['#blank'], ['#search']]) {
    await page.send('Page.bringToFront');
    await page.click(selector, options);
    await arrived(selector.slice(1));
  }
  await page.send('Page.bringToFront');
  await page.click('#link');

  expect(await arrived('login')).toMatchObject({ method: 'POST', body: 'user=anna' });
  expect(await arrived('search')).toMatchObject({
    method: 'POST',
    body: 'name=Nov%C3%A1k',
    headers: { cookie: 'login=1' },
  });
  expect((await arrived('link')).headers).toMatchObject({
    referer: site.url('/secret/home?again'),
    cookie: 'login=1',
  });
  await page.send('Page.navigate', { url: site.url('/secret/typed?a=1'), transitionType: 'typed' });
  expect(await arrived('typed')).toMatchObject({
    path: '/secret/typed?a=1',
    headers: { 'sec-fetch-site': 'none' },
  });
  for (const path of ['middle', 'blank', 'typed'])
    expect((await arrived(path)).headers.cookie).toBe('login=1');
  expect(site.requests(/scan|middle|blank/).map((each) => each.path)).toEqual(
    ['scan.jpg', 'scan.jpg', 'middle', 'blank'].map((name) => `/secret/${name}`),
  );
  expect([...site.ledger(), ...site.refusals(), ...site.requests(/robots/)]).toEqual([]);
  return site;
}

async function sessionRules() {
  const worker = await stage.worker();
  return worker.evaluate(() => chrome.declarativeNetRequest.getSessionRules()).finally(worker.detach);
}

const holding = async () => (await sessionRules()).filter(({ condition }) => condition.excludedTabIds);

describe('with no agent active', () => {
  test("no rule touches the human's tabs", async () => {
    const site = await browse();
    expect(site.requests(/middle/)[0].headers.referer).toBe(site.url('/secret/home?again'));
    const touching = (await sessionRules()).filter(
      ({ action, condition }) => action.type !== 'allow' && !condition.initiatorDomains,
    );
    expect(touching).toEqual([]);
  });
});

describe('with an agent active', () => {
  test('the human opens the very path that is closed to the agent', async () => {
    const url = 'https://www.mza.cz/scitacioperaty/sheet/1';
    const tab = await stage.agent.open(url);
    expect(await stage.agent.text(tab)).toContain('forbidden-path');
    expect(stage.archive.requests('www.mza.cz')).toEqual([]);
    await openAsHuman(url);
    expect(stage.archive.requests('www.mza.cz').map((each) => each.path)).toEqual([
      '/scitacioperaty/sheet/1',
    ]);
  });

  test('addresses, links, middle clicks, logins and forms arrive intact, and none is logged', async () => {
    await stage.agent.newTab();
    await browse();
  });

  test('a new tab keeps its fragment, and the gate leaves nothing in its history', async () => {
    await stage.agent.newTab();
    const url = (await closedSite()).url('/secret/home?a=%20&b=|#page=4');
    const page = await openAsHuman(url);
    expect((await page.send('Page.getNavigationHistory')).entries.map((entry) => entry.url)).toEqual([url]);
  });

  test('an agent that groups its new tab late is still caught', async () => {
    await stage.agent.newTab();
    const site = await closedSite();
    const tab = await stage.agent.newTab(site.url('/secret/late'), { groupAfterMs: 100 });
    expect((await stage.agent.settled(tab)).title).toContain('Not opened');
    expect(site.requests()).toEqual([]);
  });

  test("killing the host strands no tab of the human's, and closes the archives to the agent", async () => {
    const [closed, open] = [await closedSite(), await stage.site()];
    const tab = await stage.agent.newTab();
    await stage.withoutHost(async (kill) => {
      const held = openAsHuman(closed.url('/secret/held'));
      await sleep(200);
      kill();
      await held;
      await openAsHuman(closed.url('/secret/later'));
      await stage.agent.open(open.url('/page'), tab);
      expect(await stage.agent.text(tab)).toContain('host-down');
      await stage.agent.open('https://elsewhere.example/other-work', tab);
    });
    expect(open.requests()).toEqual([]);
    expect(stage.archive.requests('elsewhere.example')).toHaveLength(1);
  });

  test('the human can reload a tab that they took over while the host is down, and the agent cannot steer it', async () => {
    const site = await stage.site();
    const tab = await stage.agent.open(site.url('/book'));
    await (await openPopup(stage, tab)).push('Take over');
    await (await openPopup(stage, tab)).shows('You have taken over');
    const page = await stage.page(({ url }) => url === site.url('/book'));
    await stage.withoutHost(async (kill) => {
      kill();
      await until(() => stage.hostPid() === undefined);
      await page.send('Page.reload');
      await until(() => site.requests().length === 2, 'the page');
      await stage.agent.settled(tab);
      await stage.agent.navigate(tab, site.url('/secret/steered'));
      await sleep(700);
    });
    expect(site.requests().map(({ path }) => path)).toEqual(['/book', '/book']);
  });

  test('in a tab that the human took over, Back leads to a page that takes their clicks', async () => {
    const site = await stage.site();
    site.page('/check', '<altcha-widget>Verify</altcha-widget><button onclick="clicked = true">On</button>');
    const tab = await stage.agent.open(site.url('/start'));
    for (const path of ['/check', '/next']) {
      await stage.agent.evaluate(tab, (href) => void (location.href = href), path);
      await until(async () => (await stage.agent.settled(tab)).url === site.url(path));
    }
    await (await openPopup(stage, tab)).push('Take over');
    await (await openPopup(stage, tab)).shows('You have taken over');
    const page = await stage.page(({ url }) => url === site.url('/next'));
    await page.send('Page.bringToFront');
    await page.evaluate('history.back()');
    await until(() => page.evaluate('location.pathname === "/check" && document.readyState === "complete"'));
    const clicked = () => page.click('button').then(() => page.evaluate('globalThis.clicked'));
    await expect.poll(clicked, { timeout: 20_000 }).toBe(true);
  });

  test("the worker hears nothing of the human's navigations, even beside an agent's tab that it cannot watch", async () => {
    await stage.agent.newTab();
    await stage.agent.newTab('chrome://version/');
    const worker = await stage.worker();
    const listens = () => worker.evaluate('chrome.webNavigation.onBeforeNavigate.hasListeners()');
    await expect.poll(listens, { timeout: 20_000 }).toBe(false);
    await worker.detach();
  });

  test('ten minutes after its last tab has closed, new tabs are held no more', async () => {
    await stage.agent.close(await stage.agent.newTab());
    await until(async () => (await holding()).length > 0);
    const worker = await stage.worker();
    const alarm = () => worker.evaluate(() => chrome.alarms.get('agent-idle'));
    await until(async () => (await alarm()).scheduledTime - Date.now() > 9 * 60_000, 'the alarm');
    await worker.evaluate(() => {
      const now = (globalThis.trueNow = Date.now);
      Date.now = () => now() + 10 * 60_000;
      return chrome.alarms.create('agent-idle', { when: now() });
    });
    await expect.poll(holding, { timeout: 20_000 }).toEqual([]);
    await worker.evaluate(() => void (Date.now = globalThis.trueNow));
    await worker.detach();
  });

  test('once its session has ended, new tabs are held no more', async () => {
    await stage.agent.newTab();
    await until(async () => (await holding()).length > 0);
    await stage.call('agent.ended');
    expect(await holding()).toEqual([]);
  });
});
