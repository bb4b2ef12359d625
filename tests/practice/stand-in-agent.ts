import { createHash, generateKeyPairSync } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expressionOf, valueOf } from '../rig/chromium.ts';
import { until } from '../rig/until.ts';
import WORKER from './stand-in-worker.js?raw';

/** The titles that a session's group takes, one after another. Each new session has the next of these. */
export const GROUP_TITLES = [
  ['Claude'],
  ['Claude', 'Rodokmen Novákových'],
  ['⌛Claude'],
  ['Claude', '✅ Find the baptism of Jan'],
];
const OLDER_TITLE = 'Claude (MCP)';

/**
 * Writes the small extension that stands in for Claude in Chrome, and gives its id. Like that one it
 * may change requests, which has Chrome pass every request of every tab through its extension system.
 */
export function writeStandInAgent(dir, { mayChangeRequests = true } = {}) {
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).publicKey.export({
    type: 'spki',
    format: 'der',
  });
  const manifest = {
    manifest_version: 3,
    name: 'Stand-in agent',
    version: '1',
    key: key.toString('base64'),
    background: { service_worker: 'agent.js' },
    permissions: [
      'debugger',
      'scripting',
      'tabs',
      'tabGroups',
      ...(mayChangeRequests ? ['declarativeNetRequestWithHostAccess'] : []),
    ],
    host_permissions: ['<all_urls>'],
  };
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'agent.js'), WORKER);
  const digits = createHash('sha256').update(key).digest('hex').slice(0, 32);
  return [...digits].map((digit) => String.fromCharCode(97 + parseInt(digit, 16))).join('');
}

/** Runs in the agent's worker. */
async function newOlderTab(url, title, groupAfterMs) {
  const { id } = await chrome.tabs.create({ url });
  if (groupAfterMs) await new Promise((resolve) => setTimeout(resolve, groupAfterMs));
  await globalThis.group(id, title);
  return id;
}

/**
 * Drives tabs as Claude in Chrome does: in a tab group, by `tabs.update` and its own debugger. Its tabs
 * begin on the new-tab page and are never in front. In the `older` form they begin blank and in front.
 */
export async function driveStandInAgent(browser, id, { older = false } = {}) {
  const worker = await browser.attach(
    (target) => target.url === `chrome-extension://${id}/agent.js`,
    'the stand-in agent',
  );
  await until(() => worker.evaluate('globalThis.started'), 'the stand-in agent to start');

  let tabsMade = 0;
  const nextTitles = () => GROUP_TITLES[tabsMade++ % GROUP_TITLES.length];

  const agent = {
    id,
    /** Runs a function in the agent's worker, where `chrome` is at hand. */
    run: worker.evaluate,
    /** A command of the debugging protocol, through the agent's own debugger. */
    command: (tabId, method, params = {}) =>
      agent.run((...args) => globalThis.command(...args), tabId, method, params),
    group: (tabId, title = OLDER_TITLE) => agent.run((...args) => globalThis.group(...args), tabId, title),
    tab: (tabId) => agent.run((tab) => chrome.tabs.get(tab), tabId),
    tabs: () => agent.run(() => chrome.tabs.query({})),
    close: (tabId) => agent.run((tab) => chrome.tabs.remove(tab), tabId),

    /** Calls a tool as the model does, and gives the text that the model reads. */
    tool: (name, input = {}) => agent.run((...args) => globalThis.tool(...args), name, input, nextTitles()),

    /** With `titles`, the tab begins a new session. No tool gives a new tab an address, but an extension could. */
    async newTab(url = undefined, { groupAfterMs = 0, titles = undefined } = {}) {
      if (older) return agent.run(newOlderTab, url ?? 'about:blank', OLDER_TITLE, groupAfterMs);
      if (titles) await agent.run(() => globalThis.endSession());
      const args = [url ?? 'chrome://newtab/', titles ?? nextTitles(), groupAfterMs];
      return agent.run((...given) => globalThis.createTab(...given), ...args);
    },

    /** The human opens the side panel beside a tab of their own, which begins a session there. */
    openSidePanel: (tabId, titles = ['Claude']) =>
      agent.run((...args) => globalThis.beginSession(...args), tabId, titles),

    /** A blank tab of the agent's, in a window of its own. */
    async newWindow() {
      const { tabs } = await agent.run(() => chrome.windows.create({ url: 'about:blank', focused: false }));
      await agent.group(tabs[0].id);
      return tabs[0].id;
    },

    /** Starts a navigation and does not wait for it. */
    navigate: (tabId, url) =>
      agent.run((tab, address) => chrome.tabs.update(tab, { url: address }), tabId, url),

    /** Waits until the tab has loaded a page. */
    settled: (tabId, patienceMs = 45_000) =>
      until(
        async () => {
          const tab = await agent.tab(tabId);
          if (tab.status === 'complete' && !tab.pendingUrl) return tab;
          throw new Error(`${tab.status}: ${tab.title} at ${tab.pendingUrl ?? tab.url}`);
        },
        `tab ${tabId} to settle`,
        patienceMs,
      ),

    /** Opens the address as `navigate` does, in a new tab unless one is given. Gives the tab's id. */
    async open(url, tabId = undefined) {
      tabId ??= await agent.newTab();
      await agent.run((...args) => globalThis.navigate(...args), tabId, url);
      return tabId;
    },

    async evaluate(tabId, code, ...args) {
      const params = {
        expression: expressionOf(code, args),
        awaitPromise: true,
        returnByValue: true,
        userGesture: true,
      };
      return valueOf(await agent.command(tabId, 'Runtime.evaluate', params));
    },
    text: (tabId) => agent.evaluate(tabId, 'document.body.innerText'),

    async click(tabId, selector, options = {}) {
      await clickOn(
        {
          evaluate: (...args) => agent.evaluate(tabId, ...args),
          send: (...args) => agent.command(tabId, ...args),
        },
        selector,
        options,
      );
    },

    async press(tabId, key, windowsVirtualKeyCode = key.toUpperCase().charCodeAt(0)) {
      const text = key.length === 1 ? key : undefined;
      await agent.command(tabId, 'Input.dispatchKeyEvent', {
        type: 'keyDown',
        key,
        text,
        windowsVirtualKeyCode,
      });
      await agent.command(tabId, 'Input.dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode });
    },
  };
  return agent;
}

/** A real click on the middle of an element. `options` may give `button` and `modifiers`. */
export async function clickOn(page, selector, options = {}) {
  const point = await page.evaluate((wanted) => {
    const element = document.querySelector(wanted);
    element.scrollIntoView({ block: 'center' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }, selector);
  for (const type of ['mousePressed', 'mouseReleased']) {
    // The click may close the page before it is acknowledged.
    const sent = page.send('Input.dispatchMouseEvent', {
      type,
      ...point,
      button: 'left',
      clickCount: 1,
      ...options,
    });
    await (type === 'mousePressed' ? sent : sent.catch(() => {}));
  }
}
