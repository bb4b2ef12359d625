import { sendPage } from './archive.ts';

const CACHED = { 'cache-control': 'max-age=600' };
const SCRIPT = { 'content-type': 'text/javascript' };
const PIXEL = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');

/** The catalogue's own script: it asks for all that it shows, as it starts and on each click. */
const APP = (api) => `
  const show = (text) => document.querySelector('output').append(text + ' ');
  const ask = (url, options) => fetch(url, options).then((answer) => answer.text()).then(show, () => show('failed'));
  next.onclick = () => ask('/records?page=' + ++next.value);
  search.onclick = () => ask('${api}/search', { method: 'PUT', headers: { 'x-query': 'Horak' } });
  const worker = new Promise((resolve) => (new Worker('/worker.js').onmessage = resolve));
  Promise.all([ask('/records?page=1'), ask('/places'), ask('/moved/records'), ask('/secret/list'), worker]).then(
    () => show('started'),
  );`;

/**
 * An archive that works by scripts: a catalogue on `host`, with a frame and a search on `api.<host>`.
 * Some of its files may be cached, some must be revalidated, and some redirect.
 */
export function mountScriptedArchive(archive, host) {
  const api = `https://api.${host}`;
  const serve = (path, status, headers, body = '', on = host) =>
    archive.route(on, path, (_, response) => response.writeHead(status, headers).end(body));

  serve(
    /^\/catalogue/,
    200,
    { 'content-type': 'text/html', 'cache-control': 'no-store' },
    `<!doctype html><link rel="stylesheet" href="/style.css"><title>Catalogue</title>
    <img src="/logo.gif"><img src="/gone.gif"><iframe src="${api}/frame"></iframe>
    <button id="next" value="1">Next</button><button id="search">Search</button>
    <a id="about" href="/moved/about">About</a>
    <form method="post" action="/order"><button id="order">Order</button></form>
    <output></output><script src="/app.js"></script>`,
  );
  serve(/^\/about/, 200, { 'content-type': 'text/html', ...CACHED }, '<h1>About</h1><img src="/logo.gif">');
  serve(/^\/app\.js/, 200, { ...SCRIPT, ...CACHED }, APP(api));
  serve(/^\/worker\.js/, 200, SCRIPT, 'fetch("/index.json").finally(() => postMessage(""))');
  serve(/^\/style\.css/, 200, { 'content-type': 'text/css', ...CACHED });
  serve(/^\/(?:logo\.gif|favicon\.ico)/, 200, { 'content-type': 'image/gif', ...CACHED }, PIXEL);
  serve(/^\/gone\.gif/, 404, {});
  serve(/^\/(?:records|index\.json)/, 200, { 'cache-control': 'no-store' }, 'records');
  serve(/^\/old-records/, 301, { location: '/records?page=old', ...CACHED });
  archive.route(host, /^\/moved(\/.*)/, (_, response, [, location]) =>
    response.writeHead(302, { location }).end(),
  );
  archive.route(host, /^\/places/, (request, response) =>
    response
      .writeHead(request.headers['if-none-match'] ? 304 : 200, { etag: '"1"', 'cache-control': 'no-cache' })
      .end(),
  );

  const anyOrigin = ['origin', 'methods', 'headers'].map((what) => [`access-control-allow-${what}`, '*']);
  serve(/^\/search/, 200, Object.fromEntries(anyOrigin), 'found', `api.${host}`);
  archive.route(`api.${host}`, /^\/frame/, (_, response) =>
    sendPage(response, '<link rel="stylesheet" href="/frame.css">'),
  );
}
