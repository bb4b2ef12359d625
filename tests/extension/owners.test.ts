import { answers, chrome } from '../rig/fake-chrome.ts';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Core } from '../../extension/guard/core.ts';
import { Owners } from '../../extension/guard/owners.ts';

const lasting = vi.hoisted(() => new Map());
vi.mock('../../extension/guard/lasting-store.ts', () => ({
  recall: async (key) => lasting.get(key),
  keep: async (key, value) => void lasting.set(key, value),
}));

const TASK = 'Hledání křtu';
const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
let tabs, groups, debugged, session, owners, memory;

/** With `restored`, the browser has just started. */
async function startWorker({ restored = false } = {}) {
  if (restored) session = {};
  for (const api of [chrome.tabs, chrome.tabGroups])
    for (const event of ['onCreated', 'onUpdated']) api[event].clearListeners();
  const core = new Core({}, { on: vi.fn() });
  ({ memory } = core);
  owners = new Owners(core);
  await owners.ready;
}

beforeEach(async () => {
  vi.useFakeTimers();
  [tabs, groups, debugged, session] = [[], [], [], {}];
  lasting.clear();
  answers(chrome.tabs.get, (id) => tabs.find((tab) => tab.id === id));
  answers(chrome.tabs.query, ({ groupId }) => tabs.filter((tab) => (groupId ?? tab.groupId) === tab.groupId));
  answers(chrome.management.get, () => ({ enabled: true }));
  chrome.tabGroups.query.mockImplementation(async () => groups);
  chrome.debugger.getTargets.mockImplementation(async () =>
    debugged.map((tabId) => ({ tabId, attached: true })),
  );
  chrome.declarativeNetRequest.getDynamicRules.mockResolvedValue([]);
  chrome.storage.session = { get: async () => session, set: async (more) => Object.assign(session, more) };
  await startWorker();
});
afterEach(() => vi.clearAllTimers().useRealTimers());

async function newTab(url = 'chrome://newtab/') {
  const tab = { id: tabs.length + 1, groupId: -1, url };
  tabs.push(tab);
  chrome.tabs.onCreated.callListeners({ ...tab });
  await pass();
  return tab.id;
}

async function humansTab() {
  const id = await newTab('https://archive.test/book');
  await pass(1000);
  return id;
}

async function join(tabId, groupId) {
  tabs[tabId - 1].groupId = groupId;
  chrome.tabs.onUpdated.callListeners(tabId, { groupId });
  await pass();
}

/** Makes a group of the tabs, and gives it the titles one after another. */
async function group(tabIds, titles) {
  const made = { id: 100 + groups.length, title: '', color: 'orange' };
  groups.push(made);
  for (const tabId of tabIds) await join(tabId, made.id);
  for (const title of titles) {
    chrome.tabGroups.onUpdated.callListeners({ ...Object.assign(made, { title }) });
    await pass();
  }
  return made.id;
}

const keyByKey = (text) => [...text].map((_, at) => text.slice(0, at + 1));
const keepsPage = (tabId) => memory.tabs.get(tabId).state.showsHumansPage;

test.for(
  [['Claude'], ['Claude (MCP)'], ['⌛Claude'], ['✅ Claude'], ['Claude', TASK], ['strom-guard']].map(
    (titles) => ({ titles }),
  ),
)("a group titled $titles is the agent's, with every tab that joins it", async ({ titles }) => {
  const [first, second] = [await newTab(), await newTab()];
  await join(second, await group([first], titles));
  expect([first, second].map((id) => [owners.ownerOf(id), keepsPage(id)])).toEqual([
    ['agent', false],
    ['agent', false],
  ]);
});

test.for(['Claude Dubois', 'Claude', TASK])(
  'a group that the human typed %s for stays theirs, also for a new worker',
  async (title) => {
    const id = await humansTab();
    debugged.push(id);
    await group([id], keyByKey(title));
    await startWorker();
    await pass(5000);
    expect([owners.ownerOf(id), owners.doubtfulTabs()]).toEqual(['human', []]);
  },
);

test("the human's tab beside the side panel becomes the agent's, and keeps its page", async () => {
  const id = await humansTab();
  await group([id], ['Claude', TASK]);
  expect([owners.ownerOf(id), keepsPage(id)]).toEqual(['agent', true]);
});

test("under a task's name alone, a tab is the agent's once a debugger is attached to it", async () => {
  const id = await humansTab();
  await group([id], [TASK]);
  await pass(5000);
  expect([owners.ownerOf(id), owners.doubtfulTabs()]).toEqual(['human', [id]]);
  debugged.push(id);
  expect(await owners.whenKnown(id)).toBe('agent');
});

test('without a debugger its page may go, and after ten minutes the doubt is over', async () => {
  const id = await humansTab();
  await group([id], ['Archives']);
  expect([await owners.whenKnown(id), owners.doubtfulTabs()]).toEqual(['human', []]);
  await pass(3000);
  expect(owners.doubtfulTabs()).toEqual([id]);
  await pass(10 * 60_000);
  debugged.push(id);
  expect([owners.doubtfulTabs(), await owners.whenKnown(id)]).toEqual([[], 'human']);
});

test("no group is in doubt where the agent's extension is missing, or where Chrome restores it", async () => {
  await group([await newTab('https://archive.test/restored')], ['Novák']);
  answers(chrome.management.get, () => ({ enabled: false }));
  await group([await humansTab()], [TASK]);
  expect(owners.doubtfulTabs()).toEqual([]);
});

test("a tab that the hook names does not take the human's other tabs in its group", async () => {
  const [named, other] = [await humansTab(), await humansTab()];
  await group([named, other], ['Novák']);
  owners.claim(named);
  await pass(5000);
  expect([named, other].map((id) => owners.ownerOf(id))).toEqual(['agent', 'human']);
});

/** Starts the browser anew with tabs of these addresses, and gives their owners. */
async function restore(urls) {
  await pass();
  [tabs, groups] = [urls.map((url, index) => ({ id: 50 + index, index, groupId: -1, url })), []];
  await startWorker({ restored: true });
  return tabs.map(({ id }) => owners.ownerOf(id));
}

test("an agent's tab outside its groups is known again by its address, until it is taken over", async () => {
  const [kept, given] = [await newTab('https://archive.test/1'), await newTab('https://archive.test/2')];
  for (const id of [kept, given]) owners.claim(id);
  await pass();
  owners.takeOver(given);
  expect(await restore(['https://archive.test/2', 'https://archive.test/1'])).toEqual(['human', 'agent']);
});

test('where the human has the same address open, its place tells, also after the windows have closed', async () => {
  const [humans, agents] = [await humansTab(), await humansTab()];
  tabs.forEach((tab, index) => Object.assign(tab, { index }));
  owners.claim(agents);
  await pass();
  for (const id of [humans, agents]) {
    tabs.shift();
    chrome.tabs.onRemoved.callListeners(id, { isWindowClosing: true });
    await pass();
  }
  expect(await restore(Array(2).fill('https://archive.test/book'))).toEqual(['human', 'agent']);
});

test("a restored group is known by the name and colour that it had as the agent's", async () => {
  const [agents, humans] = [await newTab(), await humansTab()];
  await group([agents], ['Claude', `✅ ${TASK}`]);
  await group([humans], keyByKey(TASK));
  Object.assign(groups[0], { title: TASK });
  Object.assign(groups[1], { color: 'blue' });
  await startWorker({ restored: true });
  expect([owners.ownerOf(agents), keepsPage(agents), owners.ownerOf(humans)]).toEqual([
    'agent',
    false,
    'human',
  ]);
});

test('a new tab is undecided for less than a second, and at once has the owner of its opener', async () => {
  const [agents, humans] = [await newTab(), await humansTab()];
  await group([agents], ['Claude']);
  const [alone, popup, link] = [await newTab(), await newTab(), await newTab()];
  chrome.webNavigation.onCreatedNavigationTarget.callListeners({ tabId: popup, sourceTabId: agents });
  chrome.webNavigation.onCreatedNavigationTarget.callListeners({ tabId: link, sourceTabId: humans });
  await pass();
  expect([owners.ownerOf(popup), owners.humanTabs()]).toEqual(['agent', [humans, link]]);
  await pass(999);
  expect(owners.humanTabs()).toContain(alone);
});

test("a tab that was taken over is not the agent's again until it is handed back, and is then judged", async () => {
  const id = await newTab();
  const groupId = await group([id], ['Claude']);
  await pass(1000);
  owners.takeOver(id);
  await join(id, groupId);
  owners.claim(id);
  expect(owners.ownerOf(id)).toBe('taken-over');
  owners.handBack(id);
  expect([owners.ownerOf(id), keepsPage(id)]).toEqual(['agent', false]);
});
