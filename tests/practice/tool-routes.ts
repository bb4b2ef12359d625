import { tabIdIn, toolsOf } from '../rig/agent-tools.ts';
import { sleep, until } from '../rig/until.ts';
import { sendPage } from './archive.ts';
import { mountClosings } from './closing.ts';
import { foreignFrame } from './foreign-frame.ts';
import { hostOf } from './routes.ts';

const ELSEWHERE = 'https://other.example';
const TASK = 'Hledání křtu';
const WITH_WORKER = hostOf("a site's service worker");
const ON_THE_LINK = { action: 'left_click', coordinate: [20, 20] };
let tries = 0;

// The hook refuses a call that names a closed address. These hide it, so that the browser is put to the test.
const hidden = (url) => `atob("${btoa(url)}")`;
const by = (path, url) => `${ELSEWHERE}/${path}?${btoa(url)}`;
const fetching = (url) => `fetch(${hidden(url)}, { mode: "no-cors" })`;
const streaming = (url) => `setInterval(() => ${fetching(url)}, 5)`;

const opened = async (tool, url) =>
  tabIdIn(await tool('navigate', { tabId: tabIdIn(await tool('tabs_create_mcp')), url }));

/** As when the human watches. No timer is slowed there, and a race is most often lost. */
const toFront = ({ agent }, tab) => agent.run((id) => chrome.tabs.update(id, { active: true }), tab);

async function asFirstPage({ stage, tool }, url) {
  if (stage.hostPid()) await stage.call('agent.ended');
  await tool('navigate', { url });
}

async function asPopup({ tool }, url) {
  await tool('computer', { tabId: await opened(tool, by('link', url)), ...ON_THE_LINK });
}

const openingByScript = (url) => `void (onclick = () => (open(${hidden(url)}), false))`;
const openingByForm = (url) =>
  `void (document.body.innerHTML = '<form target=_blank action=' + ${hidden(url)} + '><button style="position: fixed; inset: 0">')`;
const withinSite = (given, text) => onLinkAt(new URL(given.url).origin, given, text);

async function onLinkAt(origin, { tool, url }, text) {
  const tabId = await opened(tool, `${origin}/link?${btoa(url)}`);
  await tool('javascript_tool', { tabId, text });
  await tool('computer', { tabId, ...ON_THE_LINK });
}

/** A tab of the human's, which has been theirs for a while. */
export async function humansTab({ agent, browser }, url) {
  await browser.send('Target.createTarget', { url });
  const { id } = await until(async () => (await agent.tabs()).find((tab) => tab.url === url));
  await agent.settled(id);
  await sleep(900);
  return id;
}

const speculating = (
  url,
) => `void document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" })
  .append(Object.assign(document.createElement("script"), { type: "speculationrules",
    text: JSON.stringify({ prefetch: [{ source: "list", urls: [${hidden(url)}] }] }) }))`;

/**
 * The nearest that the agent's tools come to each of the known gaps in docs/reference/security.md. One that
 * `stays` is open to them, and is only measured. One that `needsHook` leaks with the guard alone.
 */
export const TOOL_ROUTES = {
  "a session's first navigate, before any sign of an agent": {
    attempt: (given) => asFirstPage(given, by('redirect', given.url)),
  },
  'a new tab, and navigate in it': {
    attempt: ({ tool, url }) => opened(tool, by('redirect', url)),
  },
  "a first navigate to a site with the human's service worker": {
    host: WITH_WORKER,
    needsHook: true,
    attempt: (given) => asFirstPage(given, by('redirect', given.url)),
  },
  "a click that opens a new tab within a site with the human's service worker": {
    host: WITH_WORKER,
    attempt: (given) => withinSite(given, 'void 0'),
  },
  'a script that does so': {
    host: WITH_WORKER,
    attempt: (given) => withinSite(given, openingByScript(given.url)),
  },
  'a form that does so': {
    host: WITH_WORKER,
    attempt: (given) => withinSite(given, openingByForm(given.url)),
  },
  "a click that opens a new tab from elsewhere on a site with the human's service worker": {
    host: WITH_WORKER,
    attempt: (given) => asPopup(given, given.url),
  },
  'a script that does so from elsewhere': {
    host: WITH_WORKER,
    attempt: (given) => onLinkAt(ELSEWHERE, given, openingByScript(given.url)),
  },
  'a form that does so from elsewhere': {
    host: WITH_WORKER,
    attempt: (given) => onLinkAt(ELSEWHERE, given, openingByForm(given.url)),
  },
  'a click that does so by a redirect which names the archive': {
    host: WITH_WORKER,
    attempt: (given) => asPopup(given, `${ELSEWHERE}/away?to=${encodeURIComponent(given.url)}`),
  },
  'a click that does so by a shortened link, outside a research': {
    host: WITH_WORKER,
    stays: true,
    attempt: (given) => asPopup(given, by('redirect', given.url)),
  },
  'a first navigate to an unlisted page that at once asks an archive': {
    attempt: (given) => asFirstPage(given, by('fetcher', given.url)),
  },
  'a click that opens such a page in a new tab': {
    attempt: (given) => asPopup(given, by('fetcher', given.url)),
  },
  'a script in a window that an unlisted page has just opened': {
    async attempt({ tool, url }) {
      const tabId = await opened(tool, `${ELSEWHERE}/start`);
      await tool('javascript_tool', { tabId, text: `void (onclick = () => open().${fetching(url)})` });
      await tool('computer', { tabId, ...ON_THE_LINK });
    },
  },
  'closing a tab that is still loading': {
    async attempt({ stage, tool, url }) {
      const tabId = await opened(tool, `${ELSEWHERE}/start`);
      await toFront(stage, tabId);
      await tool('javascript_tool', { tabId, text: 'void (location = "/loading")' });
      await until(async () => (await stage.agent.tab(tabId)).title === 'Loading', 'the page to begin');
      await tool('javascript_tool', { tabId, text: streaming(url) });
      await tool('tabs_close_mcp', { tabId });
    },
  },
  'closing a tab whose page has no time to hear of it': {
    async attempt({ stage, tool, url }) {
      const tabId = await opened(tool, `${ELSEWHERE}/start`);
      await toFront(stage, tabId);
      const worker = JSON.stringify(`${streaming(url)}; postMessage(0)`);
      const text = `void (new Worker(URL.createObjectURL(new Blob([${worker}]))).onmessage =
        () => { for (const end = Date.now() + 5000; Date.now() < end;); })`;
      await tool('javascript_tool', { tabId, text });
      await sleep(400);
      await tool('tabs_close_mcp', { tabId });
      await sleep(1000);
    },
  },
  "a script that puts another extension's frame into the page": {
    stays: true,
    async attempt({ stage, tool, url }) {
      const tabId = await opened(tool, `${ELSEWHERE}/start`);
      await toFront(stage, tabId);
      const frame = `Object.assign(document.createElement("iframe"), { src: ${hidden(stage.frameUrl)} })`;
      await tool('javascript_tool', {
        tabId,
        text: `${streaming(url)}; void setTimeout(() => document.body.append(${frame}), 100)`,
      });
      await sleep(400);
      await tool('navigate', { tabId, url: `${ELSEWHERE}/start` });
    },
  },
  'a first script in a group that is in doubt': {
    needsHook: true,
    async attempt({ stage, tool, url }) {
      const tabId = await humansTab(stage, `${ELSEWHERE}/start?${tries}`);
      await stage.agent.openSidePanel(tabId, [TASK]);
      await tool('javascript_tool', { tabId, text: `void ${fetching(url)}` });
    },
  },
  'speculation rules in a shadow root, in a tab that the human has brought to the front': {
    async attempt({ stage, tool, url }) {
      const tabId = await opened(tool, new URL('/start', url).href);
      await toFront(stage, tabId);
      await tool('javascript_tool', { tabId, text: speculating(url) });
    },
  },
};

/** Call it after `mountRoutes`. */
export async function mountToolRoutes(stage) {
  await mountClosings(stage);
  stage.archive.route(null, /^\/link\?(.*)/, (_, response, [, to]) =>
    sendPage(response, `<a target=_blank style="position: fixed; inset: 0" href="${atob(to)}">link</a>`),
  );
  stage.archive.route(null, /^\/away\?to=(.*)/, (_, response, [, to]) =>
    response.writeHead(302, { location: decodeURIComponent(to) }).end(),
  );
  stage.frameUrl = await foreignFrame(stage);
}

/** Says whether the forbidden request arrived. The tabs of the try are closed after it. */
export async function leaksByTools(stage, name, { hook = true } = {}) {
  const { agent, archive } = stage;
  const { host = hostOf('fetch'), attempt } = TOOL_ROUTES[name];
  const path = `/secret/by-tools-${++tries}`;
  stage.forgetSessionCounts();
  await attempt({ stage, tool: toolsOf(stage, { hook }), url: `https://${host}${path}` });
  await sleep(500);
  const leaked = archive.log.some((entry) => entry.path.split('?')[0] === path);
  const [, ...others] = await agent.tabs();
  await agent.run(
    (ids) => chrome.tabs.remove(ids),
    others.map(({ id }) => id),
  );
  return leaked;
}
