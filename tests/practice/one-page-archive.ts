import { sendPage } from './archive.ts';

const APP = `
  const shown = document.querySelector('#shown');
  const get = (path, options) => fetch(path, options).then((answer) => answer.text());
  const show = (path, options) => get(path, options).then((text) => (shown.textContent = text), () => {});
  let record = 0;
  const next = () => show('/api/record/' + ++record);
  document.querySelector('#next').onclick = next;
  document.querySelector('#closed').onclick = () => show('/closed/list');
  document.querySelector('#much').onclick = () => { for (let n = 0; n < 100; n++) get('/api/detail/' + n); };
  document.querySelector('#link').onclick = () => void get('/api/visited', { method: 'POST' });
  document.querySelector('form').onsubmit = (event) => {
    event.preventDefault();
    show('/api/search', { method: 'POST', body: event.target.surname.value });
  };
  // As a framework's scheduler does, it leaves no trace of who began the work.
  const later = new MessageChannel();
  later.port1.onmessage = next;
  document.querySelector('#later').onclick = () => later.port2.postMessage(0);
  onkeydown = ({ key }) => key === 'ArrowRight' && next();
  onwheel = next;
  document.querySelector('#place').oninput = next;
  document.querySelector('#slow').onclick = () => get('/slow').then(() => show('/closed/list'));
  document.querySelector('#hasty').onclick = () =>
    get('/api/search', { signal: AbortSignal.timeout(500) }).catch(() => (shown.textContent = 'No records'));
  onhashchange = () => show('/api/route/' + location.hash.slice(1));
  const turnTo = (number) => (document.querySelector('#scan').src = '/scans/' + number + '.jpg');
  let card = 0;
  document.querySelector('#card').onclick = ({ target }) => (target.src = target.dataset.form.replace('N', ++card));
  document.querySelector('select').onchange = next;
  const paint = (number) => (document.querySelector('#painted').style.backgroundImage = 'url(/scans/' + number + '.jpg)');
  const startUp = Number(new URLSearchParams(location.search).get('needs'));
  const started = Promise.all(Array.from({ length: startUp }, (_, n) => get('/api/start/' + n)));
`;

const PAGE = `<p id=shown>nothing yet</p>
  <button id=next>Next</button> <button id=later>Later</button> <button id=closed>Closed</button>
  <button id=much>Much</button> <a id=old href="javascript:void (next(), get('/api/beside'))">Old</a>
  <input id=place> <button id=slow>Slow</button> <button id=hasty>Hasty</button>
  <a id=link href=/elsewhere>Elsewhere</a>
  <form><input name=surname value=Novak><button id=search>Search</button></form>
  <select></select> <img id=card src=data:, width=300 height=400 style="display: block">
  <img id=scan><div id=painted style="width:50px;height:50px;background-image:url(/icon.png)"></div>
  <script src=/app.js></script>`;

/** An archive whose one page, `/app`, gets all its content by scripts. Its robots.txt closes `/closed/`. */
export function mountOnePageArchive(archive, host) {
  const headers = { 'cache-control': 'no-store' };
  archive.route(host, /^\/robots\.txt/, (_, response) => response.end('User-agent: *\nDisallow: /closed/'));
  archive.route(host, /^\/app(?:\?|$)/, (_, response) =>
    sendPage(response, PAGE, { headers: { 'set-cookie': 'login=1; SameSite=Strict' } }),
  );
  archive.route(host, /^\/app\.js/, (_, response) => response.writeHead(200, headers).end(APP));
  archive.route(host, /^\/slow/, (_, response) => void setTimeout(() => response.end(), 2500));
  archive.route(host, /^\/(?:api|closed)\//, ({ url }, response) =>
    response.writeHead(200, headers).end(`content of ${url}`),
  );
}
