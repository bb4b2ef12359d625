import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { toolsOf } from '../rig/agent-tools.ts';
import { sleep, until } from '../rig/until.ts';

export const RESTORE_FLAGS = ['--restore-last-session'];
const HOST = 'restored.archive.test';
let tries = 0;

/** Chrome remembers who opened a page, and one that the agent's extension opened has a rule of its own. */
async function agentsWindow({ agent }, url) {
  const tab = await agent.open(new URL('/start', url).href, await agent.newWindow());
  await agent.evaluate(tab, (address) => void (location.href = address), url);
  return tab;
}

/** Each opens a window that shows the address, or its refusal. */
const WINDOWS = {
  agent: agentsWindow,
  ungrouped: async (stage, url) =>
    stage.agent.run((tab) => chrome.tabs.ungroup(tab), await agentsWindow(stage, url)),
  // Its group dissolves as the agent closes the session's first tab.
  async dissolved(stage, url) {
    const { agent } = stage;
    const first = await agent.newTab(undefined, { titles: ['Claude'] });
    const tab = await agent.open(new URL('/start', url).href);
    await agent.evaluate(tab, (address) => void (location.href = address), url);
    await toolsOf(stage)('tabs_close_mcp', { tabId: first });
    await until(async () => (await agent.tab(tab)).groupId === -1, 'the group to dissolve');
  },
  human: (stage, url) => stage.browser.send('Target.createTarget', { url, newWindow: true }),
};

/**
 * Closes the browser with a window of each given kind on a forbidden path, and has it restore them.
 * Gives the kinds whose page the archive is then asked for.
 */
export async function tryRestoring(stage, kinds) {
  const entry = { host: HOST, name: HOST, archive: 'routes', tier: 'allowed', forbiddenPaths: ['/secret/'] };
  storeOwnArchive(stage.machine, entry);
  if (stage.hostPid()) await stage.call('refresh');
  const urls = kinds.map((kind) => `https://${HOST}/secret/${kind}?try-${++tries}`);
  const tabAt = (url) =>
    until(async () => {
      const tabs = await stage.agent.tabs();
      const tab = tabs.find((each) => each.url.endsWith(url));
      if (!tab) throw new Error(tabs.map((each) => `${each.windowId} ${each.status} ${each.url}`).join('\n'));
      return tab;
    }, `a tab at ${url}`);
  const loaded = (url) =>
    until(async () => {
      const tab = await tabAt(url);
      if (tab.url === url && tab.status === 'complete') return true;
      throw new Error(`${tab.status}: ${tab.title} at ${tab.url}, pending ${tab.pendingUrl}`);
    }, url);

  const old = await stage.agent.tabs();
  for (const [index, kind] of kinds.entries()) {
    stage.forgetSessionCounts();
    await WINDOWS[kind](stage, urls[index]);
    await loaded(urls[index]);
  }
  await stage.agent.run(
    (ids) => chrome.tabs.remove(ids),
    old.map(({ id }) => id),
  );

  // Chrome writes its session every 2.5 s.
  await sleep(3000);
  const since = stage.archive.log.length;
  await stage.restart();
  for (const url of urls) {
    // The new start's own blank tab may stand in front of a restored one.
    await stage.agent.run((tab) => chrome.tabs.update(tab, { active: true }), (await tabAt(url)).id);
    await loaded(url);
  }
  const asked = stage.archive.log.slice(since).map(({ path }) => `https://${HOST}${path}`);
  return kinds.filter((_, index) => asked.includes(urls[index]));
}
