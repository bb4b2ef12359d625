import { createHash, generateKeyPairSync } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expressionOf, valueOf } from '../rig/chromium.ts';
import { until } from '../rig/until.ts';

const WORKER = `
const attached = new Set();
chrome.debugger.onDetach.addListener(({ tabId }) => attached.delete(tabId));
globalThis.command = async (tabId, method, params) => {
  if (!attached.has(tabId)) await chrome.debugger.attach({ tabId }, '1.3');
  attached.add(tabId);
  return chrome.debugger.sendCommand({ tabId }, method, params);
};
globalThis.group = async (tabId, title) => {
  const { windowId } = await chrome.tabs.get(tabId);
  const [old] = await chrome.tabGroups.query({ title, windowId });
  const groupId = await chrome.tabs.group({ tabIds: tabId, ...(old ? { groupId: old.id } : { createProperties: { windowId } }) });
  if (!old) await chrome.tabGroups.update(groupId, { title });
};
chrome.runtime.onStartup.addListener(() => {});
globalThis.started = true;`;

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

/** Drives tabs as Claude in Chrome does: in a tab group, by `tabs.update` and its own debugger. */
export async function driveStandInAgent(browser, id) {
  const worker = await browser.attach(
    (target) => target.url === `chrome-extension://${id}/agent.js`,
    'the stand-in agent',
  );
  await until(() => worker.evaluate('globalThis.started'), 'the stand-in agent to start');

  const agent = {
    id,
    /** Runs a function in the agent's worker, where `chrome` is at hand. */
    run: worker.evaluate,
    /** A command of the debugging protocol, through the agent's own debugger. */
    command: (tabId, method, params = {}) =>
      agent.run((...args) => globalThis.command(...args), tabId, method, params),
    group: (tabId, title = 'Claude (MCP)') => agent.run((...args) => globalThis.group(...args), tabId, title),
    tab: (tabId) => agent.run((tab) => chrome.tabs.get(tab), tabId),
    tabs: () => agent.run(() => chrome.tabs.query({})),
    close: (tabId) => agent.run((tab) => chrome.tabs.remove(tab), tabId),

    newTab: (url = 'about:blank', { groupAfterMs = 0 } = {}) =>
      agent.run(
        async (address, lateMs) => {
          const { id } = await chrome.tabs.create({ url: address });
          if (lateMs) await new Promise((resolve) => setTimeout(resolve, lateMs));
          await globalThis.group(id, 'Claude (MCP)');
          return id;
        },
        url,
        groupAfterMs,
      ),

    /** A blank tab of the agent's, in a window of its own. */
    async newWindow() {
      const { tabs } = await agent.run(() => chrome.windows.create({ url: 'about:blank', focused: false }));
      await agent.group(tabs[0].id);
      return tabs[0].id;
    },

    /** Starts a navigation and does not wait for it. */
    navigate: (tabId, url) =>
      agent.run((tab, address) => chrome.tabs.update(tab, { url: address }), tabId, url),

    /** Waits until the tab has loaded the archive's page or a refusal, past any gate or holding page. */
    settled: (tabId, patienceMs = 45_000) =>
      until(
        async () => {
          const tab = await agent.tab(tabId);
          const waits =
            /^strom-guard: (One moment|Waiting)/.test(tab.title) ||
            /^http:\/\/127\.0\.0\.1:\d+\/[\w-]+\/\w+\?http/.test(tab.url);
          if (tab.status === 'complete' && !tab.pendingUrl && !waits) return tab;
          throw new Error(`${tab.status}: ${tab.title} at ${tab.pendingUrl ?? tab.url}`);
        },
        `tab ${tabId} to settle`,
        patienceMs,
      ),

    /** Opens the address, in a new tab of the agent's unless one is given. Gives the tab's id. */
    async open(url, tabId = undefined) {
      tabId ??= await agent.newTab();
      await agent.navigate(tabId, url);
      await agent.settled(tabId);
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
