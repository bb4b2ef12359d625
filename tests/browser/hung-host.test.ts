import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { isRunning, runningHosts } from '../../native-host/store/hosts.ts';
import { RESTORE_FLAGS } from '../practice/restoring.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { openPopup } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';

const pathsOf = (site) => site.requests().map(({ path }) => path);
const loaded = ({ agent }, url) =>
  until(async () => (await agent.tabs()).find((tab) => tab.url === url && tab.status === 'complete'), url);
const historyOf = async (page) =>
  (await page.send('Page.getNavigationHistory')).entries.map(({ url }) => url);

/** The work must end while that very host hangs, so no new one can have helped it. */
async function whileHung(stage, work) {
  const pid = stage.hostPid();
  process.kill(pid, 'SIGSTOP');
  try {
    await work();
    expect(stage.hostPid()).toBe(pid);
  } finally {
    if (isRunning(pid)) process.kill(pid, 'SIGCONT');
  }
  await stage.connected();
  // What the host does as it wakes must ask for no page again.
  await sleep(300);
}

describe('with the host hung', () => {
  const stage = guardStage();

  test("the human's new tabs reach their pages, each once, with their cookies and no trace of the gate", async () => {
    const site = await stage.site({ tier: 'forbidden' });
    const headers = { 'set-cookie': 'login=1; SameSite=Strict' };
    site.page('/home', '<a href=/middle>link</a>', { headers });
    await stage.agent.newTab();
    await whileHung(stage, async () => {
      // So Chrome opens a link from another program.
      const url = site.url('/home?a=%20#page=4');
      const home = await stage.humanTab(url);
      await loaded(stage, url);
      expect(await historyOf(home)).toEqual([url]);
      await home.click('a', { button: 'middle' });
      await loaded(stage, site.url('/middle'));
      const blank = await stage.humanTab('about:blank');
      blank.send('Page.navigate', { url: site.url('/typed'), transitionType: 'typed' }).catch(() => {});
      await loaded(stage, site.url('/typed'));
    });
    expect(pathsOf(site)).toEqual(['/home?a=%20', '/middle', '/typed']);
    expect(site.requests(/middle|typed/).map((each) => each.headers.cookie)).toEqual(['login=1', 'login=1']);
    expect([...site.ledger(), ...site.refusals()]).toEqual([]);
  });

  test('a tab in a doubtful group goes on to its next page', async () => {
    const site = await stage.site({ tier: 'forbidden' });
    site.page('/home', '<script>onhashchange = () => setTimeout(() => (location = "/next"), 500)</script>');
    await stage.browser.send('Target.createTarget', { url: site.url('/home') });
    const { id } = await loaded(stage, site.url('/home'));
    await sleep(900);
    await stage.agent.group(id, 'Archives');
    const worker = await stage.worker();
    const held = async (tabId) =>
      (await chrome.declarativeNetRequest.getSessionRules()).some(({ condition }) =>
        condition.tabIds?.includes(tabId),
      );
    await until(() => worker.evaluate(held, id), 'the doubt');
    await whileHung(stage, async () => {
      await worker.evaluate((tabId, url) => chrome.tabs.update(tabId, { url }), id, site.url('/home#on'));
      await loaded(stage, site.url('/next'));
    });
    await worker.detach();
    expect(pathsOf(site)).toEqual(['/home', '/next']);
  });

  test('the popup takes a tab over, and the human can reload it and go on', async () => {
    const site = await stage.site();
    site.page('/book', '<a href=/secret/next>next</a>');
    const tab = await stage.agent.open(site.url('/book'));
    await whileHung(stage, async () => {
      await (await openPopup(stage, tab)).push('Take over');
      await (await openPopup(stage, tab)).shows('You have taken over');
      const page = await stage.page(({ url }) => url === site.url('/book'));
      page.send('Page.reload').catch(() => {});
      await until(() => site.requests().length === 2, 'the page');
      await stage.agent.settled(tab);
      await page.click('a');
      await loaded(stage, site.url('/secret/next'));
    });
    expect(pathsOf(site)).toEqual(['/book', '/book', '/secret/next']);
  });

  test('the agent is told so by the hook, in its tab and in a new one, and the host is then replaced', async () => {
    const { agent, computer } = stage;
    const site = await stage.site();
    const tabId = await agent.open(site.url('/first'));
    const fresh = (await agent.settled(await agent.newTab())).id;
    const pid = stage.hostPid();
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGCONT')));

    const hook = (url) => runHook(computer, before(`${CHROME}navigate`, { tabId, url }));
    const [toArchive, elsewhere] = await Promise.all([
      hook(site.url('/hooked')),
      hook('https://docs.example/'),
      agent.tool('navigate', { tabId, url: site.url('/second') }),
      agent.tool('navigate', { tabId: fresh, url: site.url('/third') }),
    ]);
    expect([toArchive.code, elsewhere.decision]).toEqual(['host-down', 'pass']);
    for (const tab of [tabId, fresh])
      await until(async () => (await agent.text(tab)).includes('host-down'), 'the reason');
    expect([stage.hostPid(), pathsOf(site)]).toEqual([pid, ['/first']]);

    await until(() => !isRunning(pid), 'the hung host to end', 40_000);
    await stage.connected();
    await agent.open(site.url('/again'), fresh);
    expect(pathsOf(site)).toEqual(['/first', '/again']);
  });
});

describe('with the database locked', () => {
  const stage = guardStage();

  test("the human's new tab arrives while the host still waits to judge the agent's page", async () => {
    const site = await stage.site();
    const tab = await stage.agent.open(site.url('/first'));
    stage.machine.db.run('BEGIN IMMEDIATE');
    try {
      await stage.agent.navigate(tab, site.url('/second'));
      await sleep(200);
      await stage.browser.send('Target.createTarget', { url: site.url('/secret/human') });
      await loaded(stage, site.url('/secret/human'));
      expect((await stage.agent.tab(tab)).pendingUrl).toBe(site.url('/second'));
      await stage.agent.settled(tab);
      expect(await stage.agent.text(tab)).toContain('host-down');
    } finally {
      stage.machine.db.run('ROLLBACK');
    }
    await stage.connected();
    expect(pathsOf(site)).toEqual(['/first', '/secret/human']);
  });
});

describe('where a hung host has outlived its browser', () => {
  test("the human's restored tab reaches its page, and the agent's its refusal", async () => {
    const stage = await startStage({ installed: true, flags: RESTORE_FLAGS });
    onTestFinished(stage.close);
    const host = 'restored.test';
    storeOwnArchive(stage.machine, {
      host,
      name: host,
      archive: 'test',
      tier: 'allowed',
      forbiddenPaths: ['/secret/'],
    });
    await stage.call('refresh');
    const [humans, agents] = [`https://${host}/secret/human`, `https://${host}/secret/agent`];
    const tab = await stage.agent.open(`https://${host}/start`, await stage.agent.newWindow());
    await stage.agent.evaluate(tab, (url) => void (location.href = url), agents);
    await stage.browser.send('Target.createTarget', { url: humans, newWindow: true });
    for (const url of [humans, agents]) await loaded(stage, url);
    // Chrome writes its session every 2.5 s.
    await sleep(3000);
    const [{ gatePort, pid }] = runningHosts(stage.machine);
    await stage.browser.close();
    await until(() => !isRunning(pid));
    // It holds the gate's port, takes connections and says nothing.
    const callers = [];
    const hung = createServer((socket) => callers.push(socket.on('error', () => {}))).listen(
      gatePort,
      '127.0.0.1',
    );
    onTestFinished(() => void hung.close());
    await stage.restart();

    for (const url of [humans, agents]) {
      const { id } = await until(
        async () => (await stage.agent.tabs()).find((each) => each.url === url),
        url,
      );
      await stage.agent.run((tabId) => chrome.tabs.update(tabId, { active: true }), id);
      await loaded(stage, url);
    }
    expect(callers.length).toBeGreaterThan(0);
    expect(stage.archive.requests(host, /secret/).map(({ path }) => path)).toEqual([
      '/secret/human',
      '/secret/human',
    ]);
  });
});
