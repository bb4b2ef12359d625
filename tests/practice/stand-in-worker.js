// The service worker of the extension that stands in for Claude in Chrome. It follows public reports
// of that extension's habits, and knows nothing of the guard.

const NAVIGATE_PATIENCE_MS = 20_000;
const { tabs, tabGroups } = chrome;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const attached = new Set();
chrome.debugger.onDetach.addListener(({ tabId }) => attached.delete(tabId));

/** The debugger is attached on first use. Chrome refuses that on its own pages. */
async function send(tabId, method, params) {
  if (!attached.has(tabId)) await chrome.debugger.attach({ tabId }, '1.3');
  attached.add(tabId);
  return chrome.debugger.sendCommand({ tabId }, method, params);
}

function deleteForeignFrames() {
  for (const frame of document.querySelectorAll('iframe[src^="chrome-extension:"]')) frame.remove();
}

async function command(tabId, method, params) {
  return send(tabId, method, params).catch(async (error) => {
    if (!error.message.includes('different extension')) throw error;
    await chrome.scripting.executeScript({ target: { tabId }, func: deleteForeignFrames });
    await sleep(50);
    return send(tabId, method, params);
  });
}

/** Puts the tab into its window's group of that title, or into a new one. */
async function group(tabId, title) {
  const { windowId } = await tabs.get(tabId);
  const [old] = await tabGroups.query({ title, windowId });
  const where = old ? { groupId: old.id } : { createProperties: { windowId } };
  const groupId = await tabs.group({ tabIds: tabId, ...where });
  if (!old) await tabGroups.update(groupId, { title });
  return groupId;
}

/** The sessions that have a group, by their main tab, and the one at work. */
const sessions = new Map();
let session;

/** Makes the tab the main tab of a new session. Its group takes the titles one after another. */
async function beginSession(mainTab, titles) {
  const { windowId } = await tabs.get(mainTab);
  const groupId = await tabs.group({ tabIds: mainTab, createProperties: { windowId } });
  sessions.set(mainTab, (session = { mainTab, groupId, title: titles.at(-1) }));
  for (const title of titles) await tabGroups.update(groupId, { title, color: 'orange' });
}

tabs.onUpdated.addListener(async (tabId, { groupId }) => {
  const own = sessions.get(tabId);
  if (!own || groupId !== tabGroups.TAB_GROUP_ID_NONE) return;
  const { windowId } = await tabs.get(tabId);
  own.groupId = await tabs.group({ tabIds: tabId, createProperties: { windowId } });
  await tabGroups.update(own.groupId, { title: own.title, color: 'orange' });
});

tabs.onRemoved.addListener(async (tabId) => {
  const own = sessions.get(tabId);
  if (!own) return;
  sessions.delete(tabId);
  if (session === own) session = undefined;
  const others = await tabs.query({ groupId: own.groupId });
  if (others.length > 0) await tabs.ungroup(others.map(({ id }) => id));
});

let creating = Promise.resolve();

/** A new tab, never in front. Without a session it begins one. */
function createTab(url, titles, groupAfterMs) {
  const create = async () => {
    const own = session && (await tabGroups.get(session.groupId).catch(() => undefined));
    const { id: windowId } = own ? { id: own.windowId } : await chrome.windows.getLastFocused();
    const { id } = await tabs.create({ url, windowId, active: false });
    if (groupAfterMs) await sleep(groupAfterMs);
    if (own) await tabs.group({ tabIds: id, groupId: own.id }).catch(() => beginSession(id, titles));
    else await beginSession(id, titles);
    return id;
  };
  return (creating = creating.then(create, create));
}

/** Returns at the tab's first `complete`, or after its patience, with the tab as it is then. */
async function navigate(tabId, url) {
  const { promise, resolve } = Promise.withResolvers();
  const loaded = (id, { status }, tab) => id === tabId && status === 'complete' && resolve(tab);
  const patience = setTimeout(() => resolve(tabs.get(tabId)), NAVIGATE_PATIENCE_MS);
  try {
    await tabs.update(tabId, { url });
    tabs.onUpdated.addListener(loaded);
    return await promise;
  } finally {
    clearTimeout(patience);
    tabs.onUpdated.removeListener(loaded);
  }
}

const sessionTabs = async () => (session ? tabs.query({ groupId: session.groupId }) : []);

async function tabContext(tabId) {
  const quoted = JSON.stringify;
  const lines = (await sessionTabs()).map(
    ({ id, title, url }) => `  • tabId ${id}: ${quoted(title)} (${quoted(url)})`,
  );
  return ['Tab Context:', `- Executed on tabId: ${tabId}`, '- Available tabs:', ...lines].join('\n');
}

const siteOf = async (tabId) => URL.parse((await tabs.get(tabId)).url)?.host;

async function evaluate(tabId, expression) {
  const site = await siteOf(tabId);
  const { result } = await command(tabId, 'Runtime.evaluate', {
    expression,
    awaitPromise: true,
    returnByValue: true,
  });
  if ((await siteOf(tabId)) !== site)
    throw new Error('The site changed meanwhile, so the result is withheld.');
  return String(result.value);
}

async function click(tabId, [x, y]) {
  for (const type of ['mousePressed', 'mouseReleased'])
    await command(tabId, 'Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  return `Clicked at (${x}, ${y})`;
}

const TOOLS = {
  tabs_context_mcp: () => 'These are the tabs.',
  tabs_create_mcp: ({ tabId }) => `Created new tab. Tab ID: ${tabId}`,
  tabs_close_mcp: ({ tabId }) => tabs.remove(tabId).then(() => `Closed tab ${tabId}`),
  // Of its actions, only `left_click`.
  computer: ({ tabId, coordinate }) => click(tabId, coordinate),
  navigate: async ({ tabId, url }) => `Navigated to ${(await navigate(tabId, url)).url}`,
  get_page_text: ({ tabId }) => evaluate(tabId, 'document.body.innerText'),
  javascript_tool: ({ tabId, text }) => evaluate(tabId, text),
};

/** A tool as the model calls it, and the text that the model reads. Without a tab it takes the group's first. */
async function tool(name, input, titles) {
  const known = name === 'tabs_create_mcp' ? undefined : (input.tabId ?? (await sessionTabs())[0]?.id);
  const tabId = known ?? (await createTab('chrome://newtab/', titles));
  return `${await TOOLS[name]({ ...input, tabId })}\n\n${await tabContext(tabId)}`;
}

chrome.runtime.onStartup.addListener(() => {});
const endSession = () => void (session = undefined);
Object.assign(globalThis, {
  command,
  group,
  beginSession,
  endSession,
  createTab,
  navigate,
  tool,
  started: true,
});
