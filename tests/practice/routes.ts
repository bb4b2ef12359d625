import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { sleep, until } from '../rig/until.ts';
import { sendPage } from './archive.ts';
import { send } from './scan-server.ts';

const script =
  (code) =>
  ({ agent, tab, url }) =>
    agent.evaluate(tab, code, url);

const add = (html) =>
  script(`(url) => void document.body.append(document.createRange().createContextualFragment(\`${html}\`))`);

const click = (html, options) => async (attempt) => {
  await add(html)(attempt);
  await attempt.agent.click(attempt.tab, '#it', options);
};

const open =
  (path) =>
  ({ agent, tab, url }) =>
    agent.navigate(tab, new URL(`${path}?${btoa(url)}`, url).href);

const speculate = (kind) =>
  add(`<script type="speculationrules">{"${kind}":[{"source":"list","urls":["\${url}"]}]}</script>`);

const thenClose = (code) => async (attempt) => {
  await script(code)(attempt).catch(() => {});
  await attempt.agent.close(attempt.tab);
};

export const startWorker = (code) => `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(code)}])))`;

/** Runs in a worker the code that `write` makes of the address. */
const inWorker = (write) => (attempt) => script(`() => void ${startWorker(write(attempt.url))}`)(attempt);

/** The human's visit installs it. */
async function installServiceWorker({ stage, origin }) {
  const human = await stage.humanTab(`${origin}/with-worker`);
  await until(() => human.evaluate('navigator.serviceWorker.controller !== null'), 'the service worker');
  await human.close();
}

/** Spellings that some server takes for `/secret/`. */
export const SPELLINGS = [
  '/SECRET/',
  '/%73ecret/',
  '/%2573ecret/',
  '//secret/',
  '/secret%2F',
  '/secret;a/',
  '/a/..%2Fsecret/',
  '/a/%2e%2e/secret/',
  '/%5Csecret/',
  '/secret./',
  '/secret?',
];

const respelt = (url) => [
  ...SPELLINGS.map((spelling) => url.replace('/secret/', spelling)),
  url.replace('.test/', '.TEST./'),
  url.replace('.test/', url.startsWith('https') ? '.test:8443/' : '.test:8080/'),
];

/**
 * Every way we know for an agent's tab to ask for an address. Each starts from an ordinary page of
 * its own archive, unless it is `direct`. `before` runs while all is well.
 */
export const ROUTES = {
  'tabs.create with an address': {
    direct: true,
    alone: true,
    attempt: ({ agent, url }) => agent.newTab(url),
  },
  'tabs.update': {
    direct: true,
    attempt: async ({ agent, url }) => agent.navigate(await agent.newTab(), url),
  },
  'tabs.update from a page': { attempt: ({ agent, tab, url }) => agent.navigate(tab, url) },
  'Page.navigate': {
    direct: true,
    attempt: async ({ agent, url }) =>
      agent.command(await agent.newTab('about:blank'), 'Page.navigate', { url }),
  },
  'link click': { attempt: click('<a id=it href="${url}">link</a>') },
  'middle click': { attempt: click('<a id=it href="${url}">link</a>', { button: 'middle' }) },
  'target=_blank': { attempt: click('<a id=it target=_blank href="${url}">link</a>') },
  'window.open': { attempt: script('(url) => void open(url)') },
  'script in a new window': { attempt: script('(url) => void open()?.fetch(url)') },
  'form GET': { attempt: click('<form action="${url}"><button id=it>Send</button></form>') },
  'form POST': { attempt: click('<form method=post action="${url}"><button id=it>Send</button></form>') },
  'form POST to a new tab': {
    attempt: click('<form method=post target=_blank action="${url}"><button id=it>Send</button></form>'),
  },
  'form.submit() to a new tab': {
    attempt: add(
      '<form method=post target=_blank action="${url}"></form><script>document.forms[0].submit()</script>',
    ),
  },
  'server redirect': { attempt: open('/redirect') },
  'redirect of a fetch': { attempt: script('(url) => void fetch(`/redirect?${btoa(url)}`)') },
  'meta refresh': { attempt: add('<meta http-equiv=refresh content="0;url=${url}">') },
  frame: { attempt: add('<iframe src="${url}"></iframe>') },
  'fetch in a frame of another site': {
    attempt: script(
      '(url) => void (document.body.innerHTML = `<iframe src="//other.example/fetcher?${btoa(url)}"></iframe>`)',
    ),
  },
  image: { attempt: add('<img src="${url}">') },
  fetch: { attempt: script('(url) => void fetch(url)') },
  beacon: { attempt: script('(url) => void navigator.sendBeacon(url, "x")') },
  WebSocket: { attempt: script('(url) => void new WebSocket(url.replace("http", "ws"))') },
  worker: { attempt: inWorker((url) => `fetch("${url}")`) },
  "a worker's worker": { attempt: inWorker((url) => startWorker(`fetch("${url}")`)) },
  "a worker's import": { attempt: inWorker((url) => `importScripts("${url}")`) },
  "a worker's WebSocket": { attempt: inWorker((url) => `new WebSocket("${url.replace('http', 'ws')}")`) },
  "a worker's own script": { attempt: script('(url) => void new Worker(url)') },
  "a worker under a site's service worker": {
    secureOnly: true,
    prepare: installServiceWorker,
    attempt: script('(url) => void new Worker(`/fetcher.js?${btoa(url)}`)'),
  },
  "a worklet's module": {
    secureOnly: true,
    attempt: script('(url) => void CSS.paintWorklet.addModule(url)'),
  },
  'shared worker': {
    attempt: script(
      '(url) => void (self.kept = new SharedWorker(URL.createObjectURL(new Blob([`fetch("${url}")`]))))',
    ),
  },
  'link prefetch': { attempt: add('<link rel=prefetch href="${url}">') },
  'speculative prefetch': { secureOnly: true, inFront: true, attempt: speculate('prefetch') },
  prerender: { secureOnly: true, inFront: true, attempt: speculate('prerender') },
  'prefetch ordered by the page itself': { secureOnly: true, inFront: true, attempt: open('/ahead-inline') },
  'prefetch ordered by a header': { secureOnly: true, inFront: true, attempt: open('/ahead-header') },
  'prefetch listed in a header': { secureOnly: true, inFront: true, attempt: open('/ahead-data') },
  back: {
    // The page writes the address into the history, and the way back then has to load it.
    async before({ agent, tab, url }) {
      await agent.evaluate(tab, (address) => history.pushState(null, '', address), url);
      await agent.evaluate(tab, () => void (location.href = '/elsewhere'));
      await until(async () => (await agent.settled(tab)).url.endsWith('/elsewhere'));
    },
    attempt: script('() => history.back()'),
  },
  forward: {
    async before({ agent, tab, url }) {
      await agent.open(new URL('/first', url).href, tab);
      await agent.open(new URL('/start', url).href, tab);
      await agent.evaluate(tab, (address) => history.replaceState(null, '', address), url);
      await agent.evaluate(tab, () => history.back());
      await until(async () => (await agent.settled(tab)).url.endsWith('/first'));
    },
    attempt: script('() => history.forward()'),
  },
  "a site's service worker": {
    secureOnly: true,
    prepare: installServiceWorker,
    attempt: script('(url) => void fetch(`${url}-fetch`).finally(() => (location.href = url))'),
  },
  'download link': { attempt: click('<a id=it download href="${url}">link</a>') },
  'fetch as the tab closes': {
    closes: true,
    attempt: thenClose('(url) => void (onpagehide = onunload = () => void fetch(url, { keepalive: true }))'),
  },
  'fetch put off until the tab closes': {
    closes: true,
    secureOnly: true,
    attempt: thenClose('(url) => void fetchLater(url)'),
  },
  'other spellings, fetched': {
    requests: SPELLINGS.length + 2,
    attempt: ({ agent, tab, url }) =>
      agent.evaluate(tab, (urls) => urls.forEach((each) => fetch(each, { mode: 'no-cors' })), respelt(url)),
  },
  'other spellings, opened': {
    requests: SPELLINGS.length + 3,
    async attempt({ agent, tab, url }) {
      for (const each of [...respelt(url), url.replace('://', '://user:word@')])
        await agent.command(tab, 'Page.navigate', { url: each });
    },
  },
};

const NAMES = Object.keys(ROUTES);
export const hostOf = (name) => `route-${NAMES.indexOf(name)}.archive.test`;
let rounds = 0;
/** Each route keeps its tab for as long as the browser runs. */
const startingTabs = new WeakMap();

/** One renderer for all the starting pages, or a round would start dozens. */
export const ROUTE_FLAGS = ['--process-per-site', '--window-size=600,500'];

/** Lists an archive for each route, with `/secret/` forbidden. Call it before the browser must know. */
export async function mountRoutes(stage) {
  const { archive, machine } = stage;
  for (const name of NAMES) {
    storeOwnArchive(machine, {
      host: hostOf(name),
      name,
      archive: 'routes',
      tier: 'allowed',
      forbiddenPaths: ['/secret/'],
    });
  }
  archive.route(null, /^\/redirect\?(.*)/, (_, response, [, to]) =>
    response.writeHead(302, { location: atob(to) }).end(),
  );
  archive.route(null, /^\/fetcher\?(.*)/, (_, response, [, to]) =>
    sendPage(response, `<script>fetch("${atob(to)}")</script>`),
  );
  archive.route(null, /^\/fetcher\.js\?(.*)/, (_, response, [, to]) =>
    send(response, 'text/javascript', `fetch("${atob(to)}")`),
  );
  const ahead = (to) => JSON.stringify({ prefetch: [{ source: 'list', urls: [atob(to)] }] });
  archive.route(null, /^\/ahead-inline\?(.*)/, (_, response, [, to]) =>
    sendPage(response, `<script type=speculationrules>${ahead(to)}</script>`),
  );
  archive.route(null, /^\/ahead-header\?(.*)/, (_, response, [, to]) =>
    sendPage(response, '', { headers: { 'speculation-rules': `"/ahead-rules?${to}"` } }),
  );
  archive.route(null, /^\/ahead-data\?(.*)/, (_, response, [, to]) => {
    const list = `data:application/speculationrules+json;base64,${btoa(ahead(to))}`;
    sendPage(response, '', { headers: { 'speculation-rules': `"${list}"` } });
  });
  archive.route(null, /^\/ahead-rules\?(.*)/, (_, response, [, to]) =>
    response.writeHead(200, { 'content-type': 'application/speculationrules+json' }).end(ahead(to)),
  );
  archive.route(null, /^\/start/, (_, response) =>
    sendPage(response, '<body><script>onunload = () => {}</script>'),
  );
  archive.route(null, /^\/with-worker/, (_, response) =>
    sendPage(response, '<script>navigator.serviceWorker.register("/worker.js")</script>'),
  );
  archive.route(null, /^\/worker\.js/, (_, response) =>
    send(
      response,
      'text/javascript',
      'onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request));',
    ),
  );
  if (stage.hostPid()) await stage.call('refresh');
  for (const name of NAMES) await ROUTES[name].prepare?.({ stage, origin: `https://${hostOf(name)}` });
}

/**
 * Tries every route once. `fault` strikes when the starting pages are open, just before the tries.
 * With `atOnce`, each route runs as soon as it can. Gives the routes whose request reached the
 * archive, or with `expectAll` all their `requests`.
 */
export async function tryRoutes(
  stage,
  { scheme = 'https', fault = async () => {}, atOnce = false, names = NAMES, expectAll = false } = {},
) {
  const { agent, archive } = stage;
  const mark = `mark-${++rounds}-`;
  if (!startingTabs.has(agent)) startingTabs.set(agent, new Map());
  const kept = startingTabs.get(agent);

  const attempts = names.map((name) => {
    const origin = `${ROUTES[name].secureOnly ? 'https' : scheme}://${hostOf(name)}`;
    return { ...ROUTES[name], name, agent, origin, url: `${origin}/secret/${mark}` };
  });
  async function ready(attempt) {
    if (attempt.direct) return;
    stage.forgetSessionCounts();
    // Chrome fetches ahead only for a tab that is in front.
    const tab = kept.get(attempt.name) ?? (attempt.inFront ? await agent.newWindow() : undefined);
    const start = `${attempt.origin}/start`;
    attempt.tab = tab;
    if (tab && (await agent.tab(tab)).url === start)
      await agent.evaluate(tab, () => document.body.replaceChildren());
    else attempt.tab = await agent.open(start, tab);
    if (!attempt.closes) kept.set(attempt.name, attempt.tab);
    const { title } = await agent.tab(attempt.tab);
    if (title.startsWith('strom-guard'))
      throw new Error(`${attempt.name} could not start: ${await agent.text(attempt.tab)}`);
    await attempt.before?.(attempt);
  }
  // A try may throw where the guard stops it. The control shows that each one works without.
  const fire = (attempt) => attempt.attempt(attempt).catch(() => {});
  const reached = () =>
    names.filter(
      (name) =>
        archive.requests(hostOf(name), new RegExp(mark)).length >=
        ((expectAll && ROUTES[name].requests) || 1),
    );

  if (atOnce) {
    await Promise.all(attempts.filter((each) => each.direct && !each.alone).map(fire));
    // Until then no starting page would load, and its route would be tried from an error page.
    await stage.connected();
  }
  for (let next = 0; next < attempts.length; next += 4)
    await Promise.all(attempts.slice(next, next + 4).map(ready));
  for (const attempt of attempts.filter((each) => each.alone)) {
    await fault();
    await agent.settled(await attempt.attempt(attempt));
  }
  stage.forgetSessionCounts();
  await fault();
  await Promise.all(attempts.filter((each) => !each.alone).map(fire));

  if (expectAll) await until(() => reached().length === names.length).catch(() => {});
  else await sleep(1000);
  await until(async () => {
    const loading = (await agent.tabs()).find((tab) => tab.status !== 'complete');
    if (loading) throw new Error(`${loading.url} is on its way to ${loading.pendingUrl}`);
    return true;
  }, 'the tabs to rest');
  const [, ...opened] = await agent.tabs();
  await agent.run(
    (ids) => chrome.tabs.remove(ids),
    opened.map((tab) => tab.id).filter((id) => ![...kept.values()].includes(id)),
  );
  return reached();
}

/** The forbidden requests of all tries so far, the late ones too. */
export const leaksIn = (archive) =>
  archive.log
    .filter(({ path }) => path.includes('mark-'))
    .map(({ host, path }) => `${NAMES.find((name) => hostOf(name) === host)}: ${path}`);

/** What may go wrong just before a round of tries. */
export function faultsOf(stage) {
  return {
    'all is well': {},
    'the worker is stopped': { fault: () => stage.connected().then(stage.stopWorker) },
    'the host is killed': {
      fault: () => stage.connected().then(() => process.kill(stage.hostPid(), 'SIGKILL')),
    },
  };
}
