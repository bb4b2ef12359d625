import { describe, expect, test } from 'vitest';
import { gapsOf, guardStage } from '../rig/guard-stage.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { sleep, until } from '../rig/until.ts';

const OURS = /127\.0\.0\.1|chrome-extension:|about:blank/;

/** What the model reads of `navigate`, and of the page right after it. */
async function navigateAndRead({ agent }, url, tabId = undefined) {
  const result = await agent.tool('navigate', { url, tabId });
  tabId ??= Number(/Executed on tabId: (\d+)/.exec(result)[1]);
  const [text] = (await agent.tool('get_page_text', { tabId })).split('\n\nTab Context:');
  expect(result.split('\n')[0]).toBe(`Navigated to ${url}`);
  expect(result + text).not.toMatch(OURS);
  return { tabId, text };
}

async function bookSite(stage, entry = {}) {
  const site = await stage.site(entry);
  site.page('/book', 'Baptisms 1784');
  return site;
}

const pathsOf = (site) => site.requests().map(({ path }) => path);

/** Every address that any tab bears from now on. */
async function addressesSeen({ agent }) {
  await agent.run(() => {
    globalThis.seen = [];
    chrome.tabs.onUpdated.addListener((_, __, tab) => globalThis.seen.push(tab.url, tab.pendingUrl));
  });
  return () => agent.run(() => globalThis.seen.join(' '));
}

describe.each([
  { page: "Chrome's own new-tab page" },
  { page: "a search engine's new-tab page", newTabUrl: 'https://search.example/new-tab' },
])('navigate, from $page', ({ newTabUrl }) => {
  const stage = guardStage({ newTabUrl });
  const restingTab = async () => (await stage.agent.settled(await stage.agent.newTab())).id;

  test("ends on the archive's page, asked for once, and leaves nothing of ours in the history", async () => {
    const site = await bookSite(stage);
    const tabId = await restingTab();
    expect(stage.archive.requests('search.example', /new-tab/).length > 0).toBe(newTabUrl !== undefined);
    await expect(stage.agent.text(tabId)).rejects.toThrow('chrome://');

    expect((await navigateAndRead(stage, site.url('/book?q=1#page=4'), tabId)).text).toBe('Baptisms 1784');
    expect([pathsOf(site), site.ledger().length]).toEqual([['/book?q=1'], 1]);
    expect(JSON.stringify(await stage.agent.command(tabId, 'Page.getNavigationHistory'))).not.toMatch(OURS);
    expect((await stage.agent.tab(tabId)).active).toBe(false);
  });

  test('does so without a tab, which it makes in the same instant', async () => {
    const site = await bookSite(stage);
    expect((await navigateAndRead(stage, site.url('/book'))).text).toBe('Baptisms 1784');
    expect(pathsOf(site)).toEqual(['/book']);
  });

  test('ends on the reason where it is refused', async () => {
    const site = await stage.site();
    expect((await navigateAndRead(stage, site.url('/secret/'), await restingTab())).text).toContain(
      'forbidden-path',
    );
    expect(pathsOf(site)).toEqual([]);
  });

  test('with the hook, the tab never bears an address of the gate', async () => {
    const site = await bookSite(stage);
    const [tabId, seen] = [await restingTab(), await addressesSeen(stage)];
    const url = site.url('/book');
    expect(await runHook(stage.computer, before(`${CHROME}navigate`, { url }))).toEqual({ decision: 'pass' });
    expect((await navigateAndRead(stage, url)).tabId).toBe(tabId);
    expect(await seen()).toContain(url);
    expect(await seen()).not.toContain('127.0.0.1');
    expect([pathsOf(site), site.ledger().length]).toEqual([['/book'], 1]);
  });
});

describe('navigate', () => {
  const stage = guardStage();

  test('ends on the page after a paced wait, in the same tab and in a new one', async () => {
    const site = await bookSite(stage, { pace: { seconds: 3 } });
    const { tabId } = await navigateAndRead(stage, site.url('/book?1'));
    expect((await navigateAndRead(stage, site.url('/book?2'), tabId)).text).toBe('Baptisms 1784');
    expect((await navigateAndRead(stage, site.url('/book?3'), await stage.agent.newTab())).text).toBe(
      'Baptisms 1784',
    );
    expect(pathsOf(site)).toEqual(['/book?1', '/book?2', '/book?3']);
    expect(Math.min(...gapsOf(site.requests()))).toBeGreaterThanOrEqual(3000);
  });

  test("a new tab waits for a slow archive under the archive's address", async () => {
    const site = await stage.site();
    site.route(/^\/slow/, () => {});
    await stage.agent.navigate(await stage.agent.newTab(), site.url('/slow'));
    await until(() => site.requests().length > 0);
    const context = await stage.agent.tool('tabs_context_mcp');
    expect(context).toContain(`("${site.url('/slow')}")`);
    expect(context).not.toMatch(OURS);
  });

  test('ends on the reason where a site closes during the wait', async () => {
    const site = await bookSite(stage, { tier: 'restricted', browserOnly: true, pace: { seconds: 25 } });
    await stage.permit(site.host);
    const { tabId } = await navigateAndRead(stage, site.url('/book?1'));
    const second = navigateAndRead(stage, site.url('/book?2'), tabId);
    await until(async () => (await stage.agent.tab(tabId)).title.includes('Waiting'));
    await stage.permit(site.host, null);
    expect((await second).text).toContain('needs-permission');
    expect(pathsOf(site)).toEqual(['/book?1']);
  });

  test('ends on the reason where the address gives no page', async () => {
    const site = await stage.site();
    site.route(/^\/nothing/, (_, response) => response.writeHead(204).end());
    expect((await navigateAndRead(stage, site.url('/nothing'))).text).toContain('no-page');
    expect(pathsOf(site)).toEqual(['/nothing']);
  });

  test("ends on the page when it leaves a warning of Chrome's own, and the tab is still guarded", async () => {
    const { agent } = stage;
    const site = await bookSite(stage);
    site.page(
      '/form',
      `<form method=post action="http://${site.host}/search"><button>Search</button></form>`,
    );
    const tabId = await agent.open(site.url('/form'));
    await agent.click(tabId, 'button');
    await until(async () => (await agent.settled(tabId)).title === 'Form is not secure');
    expect((await navigateAndRead(stage, site.url('/book'), tabId)).text).toBe('Baptisms 1784');
    await agent.open(site.url('/secret/'), tabId);
    expect(pathsOf(site)).toEqual(['/form', '/book']);
  });

  test('ends on the reason while the host is down', async () => {
    const site = await stage.site();
    await stage.withoutHost(async (kill) => {
      kill();
      await until(() => stage.hostPid() === undefined);
      const tabId = await stage.agent.newTab();
      // The model takes its time between two calls.
      await sleep(1500);
      expect((await navigateAndRead(stage, site.url('/book'), tabId)).text).toContain('host-down');
    });
    expect(pathsOf(site)).toEqual([]);
  });
});
