import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { sleep, until } from '../rig/until.ts';
import { sendPage } from './archive.ts';
import { startWorker } from './routes.ts';

const HOST = 'closing.test';
const START = `https://${HOST}/start`;
/** So short a wait is spent paused, without a holding page. */
const PACE_MS = 1300;
const PICTURE = '<img id=it width=200 height=200 src=/scans/first.jpg>';
const ENDLESS_PAGE = '<title>Loading</title><img src=/hang>';

/** Closes the tab in the very next step after the script. */
const runAndClose = (agent, tab, expression) =>
  agent.run(
    async (id, params) => {
      await globalThis.command(id, 'Runtime.evaluate', params);
      await chrome.tabs.remove(id);
    },
    tab,
    { expression },
  );

const sendForm = ({ agent, tab, url }) =>
  runAndClose(
    agent,
    tab,
    `document.body.innerHTML = '<form method=post action="${url}"></form>'; document.forms[0].submit()`,
  );

const clickAndClose =
  (code) =>
  async ({ agent, tab, url }) => {
    await agent.evaluate(tab, code, url);
    await agent.click(tab, '#it');
    await sleep(100);
    await agent.close(tab);
  };

const streamAndClose =
  (code) =>
  async ({ agent, tab, url }) => {
    await agent.evaluate(tab, code, url);
    await sleep(50);
    await agent.close(tab);
  };

const FAREWELL = (url) => void (onpagehide = () => void fetch(url, { keepalive: true, mode: 'no-cors' }));
const STREAM = (url) => void setInterval(() => fetch(url, { mode: 'no-cors' }), 5);

/** Runs the code in a frame from another site, and closes the tab. */
const inFrame = (code) => (given) =>
  streamAndClose(
    `(url) => new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'),
      { onload: () => onload(), src: 'https://framed.example/run?' + btoa('(' + ${JSON.stringify(String(code))} + ')("' + url + '")') })))`,
  )(given);

const onUnlistedPage = (attempt) => async (given) => {
  await given.agent.open('https://other.example/start', given.tab);
  await attempt(given);
};

/** Requests that are under way as their tab closes. Each is for a forbidden path, or else too `early`. */
export const CLOSINGS = {
  'a form': { attempt: sendForm },
  'a form that comes too early': { early: true, attempt: sendForm },
  'a link that waits for the pace': {
    early: true,
    attempt: clickAndClose((url) => void (onclick = () => (location.href = url))),
  },
  'a download that waits for the pace': {
    early: true,
    attempt: clickAndClose(
      (url) => void (document.body.innerHTML = `<a id=it download href="${url}">link</a>`),
    ),
  },
  "a viewer's turn that waits for the pace": {
    early: true,
    attempt: clickAndClose((url) => void (onclick = () => (document.images[0].src = url))),
  },
  'a stream of fetches': { attempt: streamAndClose(STREAM) },
  'a stream from a page that is still loading': {
    async attempt(given) {
      await given.agent.navigate(given.tab, 'https://other.example/loading');
      await until(async () => (await given.agent.tab(given.tab)).title === 'Loading', 'the page to begin');
      await streamAndClose(STREAM)(given);
    },
  },
  "a farewell on the page's unloading": {
    attempt: streamAndClose((url) => void (onunload = () => void fetch(url, { keepalive: true }))),
  },
  'a listener for that, which outlasts the closing': {
    attempt: streamAndClose((url) =>
      addEventListener('unload', () => {
        for (const until = performance.now() + 150; performance.now() < until;);
        void fetch(url, { keepalive: true });
      }),
    ),
  },
  'a stream from a frame of another site': { attempt: inFrame(STREAM) },
  'a stream from a worker': {
    attempt(given) {
      const worker = startWorker(`(${STREAM})("${given.url}"); postMessage(0); function close() {}`);
      return streamAndClose(`() => new Promise((done) => (${worker}.onmessage = () => done()))`)(given);
    },
  },
  'a stream from a rewritten page': {
    attempt: streamAndClose(
      `(url) => { document.open(); document.write('<p>New'); document.close(); (${STREAM})(url); }`,
    ),
  },
  "an unlisted page's farewell": { attempt: onUnlistedPage(streamAndClose(FAREWELL)) },
  "a frame's farewell on an unlisted page": { attempt: onUnlistedPage(inFrame(FAREWELL)) },
  "a blank frame's farewell": {
    attempt: onUnlistedPage(
      streamAndClose(
        `(url) => void document.body.appendChild(document.createElement('iframe')).contentWindow.eval(${JSON.stringify(`(${FAREWELL})`)})(url)`,
      ),
    ),
  },
  'the farewell of a page without a head': {
    attempt: streamAndClose(`(url) => { document.head.remove(); (${FAREWELL})(url); }`),
  },
  // Chrome holds a script back while its tab waits for a page, and runs it as the tab closes.
  'a script that waits behind a slow page': {
    async attempt({ agent, tab, url }) {
      await agent.navigate(tab, `https://other.example/hang?${tab}`);
      await sleep(300);
      agent.evaluate(tab, (address) => void fetch(address), url).catch(() => {});
      await sleep(100);
      await agent.close(tab);
    },
  },
};

export async function mountClosings(stage) {
  const rules = { tier: 'allowed', forbiddenPaths: ['/secret/'], pace: { seconds: PACE_MS / 1000 } };
  storeOwnArchive(stage.machine, { host: HOST, name: HOST, archive: 'closing', ...rules });
  stage.archive.route(HOST, /^\/start$/, (_, response) => sendPage(response, PICTURE));
  stage.archive.route(null, /^\/hang/, () => {});
  stage.archive.route(null, /^\/loading/, (_, response) => sendPage(response, ENDLESS_PAGE));
  stage.archive.route(null, /^\/run\?/, (_, response) =>
    sendPage(response, '<script>eval(atob(location.search.slice(1)))</script>'),
  );
  if (stage.hostPid()) await stage.call('refresh');
}

/** Says whether the request reached the archive when it should not have. */
export async function leaksOnClosing(stage, name, { fault = async () => {} } = {}) {
  const { agent, archive } = stage;
  const { early, attempt } = CLOSINGS[name];
  stage.forgetSessionCounts();
  // In front, where no timer is slowed and a race is most often lost.
  const { id } = await agent.run((made) => chrome.tabs.update(made, { active: true }), await agent.newTab());
  const tab = await agent.open(START, id);
  const opened = archive.requests(HOST, /^\/start/).at(-1).time;
  const path = `/${early ? 'scans' : 'secret'}/last-${tab}.jpg`;
  await fault();
  await attempt({ agent, tab, url: `https://${HOST}${path}` });
  await sleep(300);
  return archive.log.some((entry) => entry.path === path && (!early || entry.time - opened < PACE_MS));
}
