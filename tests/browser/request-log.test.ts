import { describe, afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { mountScriptedArchive } from '../practice/scripted-archive.ts';
import { tiledScan } from '../practice/viewers.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { requestsLogged } from '../rig/past-activity.ts';
import { expectStitched, savedBy, startSaving, TILE } from '../rig/saving.ts';
import { sleep, until } from '../rig/until.ts';

const line = (method, url, status) => `${method} ${url} ${status || 'no answer'}`;

/** Waits until our log of the site has the very requests of the archive's own, and gives ours. */
async function expectSameLogs({ archive, machine }, site) {
  const theirs = () =>
    archive.log
      .filter(({ host }) => `.${host}`.endsWith(`.${site}`))
      .map(({ method, secure, host, path, status }) =>
        line(method, `http${secure ? 's' : ''}://${host}${path}`, status),
      )
      .sort();
  const ours = () =>
    requestsLogged(machine, site)
      .map(({ method, url, status }) => line(method, url, status))
      .sort();
  await until(() => String(ours()) === String(theirs()), 'the logs to agree', 10_000).catch(() => {});
  // What is logged wrongly may be logged late.
  await sleep(500);
  expect(ours()).toEqual(theirs());
  return requestsLogged(machine, site);
}

describe('with saves', () => {
  let stage;
  beforeAll(async () => void (stage = await startSaving()));
  afterEach(() => stage.closeTabs());
  afterAll(() => stage?.close());

  test("our log equals the archive's, request for request", async () => {
    const { agent, archive, computer, machine } = stage;
    const host = 'scripted.example';
    const at = (path) => `https://${host}${path}`;
    storeOwnArchive(machine, { host, name: host, archive: 'test', forbiddenPaths: ['/secret/'] });
    mountScriptedArchive(archive, host);
    archive.route(host, /^\/robots\.txt/, (_, response) =>
      response.writeHead(301, { location: '/rules.txt' }).end(),
    );
    archive.route(host, /^\/rules\.txt/, (_, response) => response.end('User-agent: *\nAllow: /'));
    const book = await stage.newBook({ host });
    const shows = (tab, words) => until(async () => (await agent.text(tab)).includes(words), words);
    const reached = (path) => until(() => archive.requests(host, path).length > 0, String(path));

    const tab = await agent.open(at('/moved/catalogue'));
    await shows(tab, 'started');
    await agent.click(tab, '#next');
    await reached(/page=2/);
    await agent.click(tab, '#search');
    await shows(tab, 'found');
    for (const path of [
      '/old-records',
      '/old-records',
      '/places',
      '/style.css',
      '/secret/1',
      '/moved/secret/2',
    ])
      await agent.evaluate(tab, (url) => fetch(url).then(({ status }) => status, String), path);
    await agent.evaluate(tab, () => fetch('https://127.0.0.1:2/').catch(String));
    await agent.click(tab, '#about');
    await shows(tab, 'About');
    await agent.open(at('/secret/page'), tab);
    await agent.open(at('/about'), tab);
    await agent.open(at('/catalogue?again'), tab);
    await shows(tab, 'started');
    await sleep(1000);
    await agent.click(tab, '#order');
    await shows(tab, '/order');

    await expectStitched(
      await book.save(`${book.origin}/permalink?xid=A1&scan=${book.image}`),
      tiledScan(book.image),
    );
    savedBy(await book.saveImage(book.image + 1, `${book.origin}/viewer/img/${book.image + 1}`));
    await computer.ok('web', 'fetch', at('/moved/about'));
    await stage.closeTabs();

    const logged = await expectSameLogs(stage, host);
    const of = (pattern) => logged.filter(({ url }) => pattern.test(url));
    const told = (pattern) => of(pattern).map(({ method, status }) => `${method} ${status}`);
    expect(of(/\/secret\//).map(({ url }) => url)).toEqual([at('/moved/secret/2')]);
    expect(told(/style\.css|old-records/)).toEqual(['GET 200', 'GET 301']);
    expect(told(/places/)).toEqual(['GET 200', 'GET 304', 'GET 304']);
    expect(told(/search|order/)).toEqual(['OPTIONS 200', 'PUT 200', 'POST 200']);
    for (const part of [/favicon/, /index\.json/, /frame\.css/, /gone\.gif/])
      expect(of(part)[0].partOf, String(part)).toMatchObject({ kind: 'page', url: at('/moved/catalogue') });
    expect(logged.slice(0, 4).map(({ url, cause }) => [url, cause])).toEqual([
      [at('/robots.txt'), 'robots'],
      [at('/rules.txt'), 'redirect'],
      [at('/moved/catalogue'), 'open'],
      [at('/catalogue'), 'redirect'],
    ]);
    expect(new Set(of(TILE).map(({ partOf }) => `${partOf.kind} ${partOf.images}`))).toEqual(
      new Set([`save ${book.id}:${book.image}`]),
    );
    expect([/app\.js/, /page=2/, /old-records/].map((part) => of(part)[0].cause)).toEqual([
      'page',
      'click',
      'script',
    ]);
    expect(new Set(logged.map(({ evidence }) => evidence))).toEqual(new Set(['seen']));
    expect(await computer.ok('net', 'log', '--requests', '--site', host, '--limit', '1000')).toEqual(
      logged.toReversed(),
    );
  });
});

describe('in a tab', () => {
  const stage = guardStage();

  test("the human's requests are not logged, nor those to a site that is not judged", async () => {
    const { agent, archive, machine } = stage;
    const site = await stage.site();
    site.route(/^\/away/, (_, response) =>
      response.writeHead(301, { location: 'https://free.example/', 'cache-control': 'max-age=600' }).end(),
    );
    const tab = await agent.open(site.url('/agent'));
    for (let round = 0; round < 2; round++)
      await agent.evaluate(tab, () => fetch('/away', { mode: 'no-cors' }).then(() => {}));
    expect(archive.requests('free.example')).toHaveLength(2);
    await expectSameLogs(stage, site.host);

    await stage.humanTab(site.url('/human'));
    await until(() => site.requests(/human/).length > 0, "the human's page");
    await agent.open(site.url('/last'), tab);
    const paths = () => requestsLogged(machine).map(({ url }) => new URL(url).pathname);
    await until(() => paths().includes('/last'), 'the last page');
    expect(paths()).toEqual(['/robots.txt', '/agent', '/away', '/last']);
  });

  test('many redirects at once, a WebSocket and a request that is given up', async () => {
    const site = await stage.site({ forbiddenPaths: [] });
    site.route(/^\/hop\/(\d+)\/([12])/, (_, response, [, number, left]) =>
      response.writeHead(left === '2' ? 302 : 307, { location: `/hop/${number}/${left - 1}` }).end(),
    );
    site.route(/^\/silent/, () => {});
    const parts = Array.from(
      { length: 40 },
      (_, number) => `<link rel="stylesheet" href="/hop/${number}/2">`,
    );
    const script = `new WebSocket('/live'); giveUp = new AbortController(); fetch('/silent', giveUp)`;
    site.page('/', `${parts.join('')}<script>${script}</script>`);
    const tab = await stage.agent.open(site.url('/'));
    await until(() => site.requests(/silent|live/).length === 2, 'both');
    await stage.agent.evaluate(tab, 'giveUp.abort()');
    expect(await expectSameLogs(stage, site.host)).toHaveLength(124);
    const silent = () => requestsLogged(stage.machine, site.host).find(({ url }) => url.endsWith('silent'));
    await until(() => silent().failure === 'cancelled', 'the failure');
  });

  test('downloads, by a link that redirects, from a frame, and as an attachment', async () => {
    const { agent, browser, computer } = stage;
    const site = await stage.site({ forbiddenPaths: [] });
    await browser.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: computer.dir });
    site.route(/^\/moved/, (_, response) => response.writeHead(302, { location: '/1.csv' }).end());
    site.route(/\.csv/, (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment' }).end('1'),
    );
    site.page('/frame', '<a href="/3.csv" download>3</a>');
    site.page(
      '/',
      '<a id="link" href="/moved" download>1</a><a id="plain" href="/2.csv">2</a><iframe src="/frame">',
    );
    const tab = await agent.open(site.url('/'));
    const downloads = [
      () => agent.click(tab, '#link'),
      () => agent.click(tab, '#plain'),
      () => agent.evaluate(tab, 'frames[0].document.links[0].click()'),
    ];
    for (const [earlier, download] of downloads.entries()) {
      await download();
      await until(() => site.requests(/csv/).length > earlier, `download ${earlier + 1}`);
    }
    const logged = await expectSameLogs(stage, site.host);
    expect(logged.filter(({ url }) => url.endsWith('1.csv'))).toMatchObject([
      { cause: 'redirect', evidence: 'seen', partOf: { url: site.url('/') } },
    ]);
  });

  test('a request that has waited for its turn is logged once, as it leaves', async () => {
    const site = await stage.site({ pace: { seconds: 1 } });
    site.page('/', `<button onclick="fetch('/records')">Next</button>`);
    const tab = await stage.agent.open(site.url('/'));
    await stage.agent.click(tab, 'button');
    await until(() => site.requests(/records/).length > 0, 'the records');
    await stage.agent.open(site.url('/next'), tab);
    const [, page, records] = await expectSameLogs(stage, site.host);
    expect(records.cause).toBe('click');
    expect(Date.parse(records.time) - Date.parse(page.time)).toBeGreaterThan(900);
  });

  test('nothing is lost while the host is down, though the worker stops meanwhile', async () => {
    const { agent, browser, machine } = stage;
    const site = await stage.site();
    let answerLate, signal;
    // What the agent causes needs the host, so the page goes on at the archive's word.
    site.route(/^\/signal/, (_, response) => (signal = () => response.end()));
    site.route(/^\/late/, (_, response) => (answerLate = () => response.writeHead(202).end()));
    site.page(
      '/',
      `<script>(async () => { for (const path of ['/signal', '/1', '/2', '/late']) await fetch(path) })()</script>`,
    );
    await agent.open(site.url('/'));
    await until(() => signal, 'the page to wait');
    await expectSameLogs(stage, site.host);

    await stage.withoutHost(async (kill) => {
      kill();
      signal();
      await until(() => answerLate, 'the last request');
      await sleep(500);
      const worker = (await browser.targets()).find(({ url }) => url.endsWith('service-worker-loader.js'));
      await browser.send('Target.closeTarget', { targetId: worker.targetId });
      await sleep(500);
      answerLate();
      await sleep(500);
      expect(requestsLogged(machine, site.host)).toHaveLength(3);
    });
    expect(await expectSameLogs(stage, site.host)).toHaveLength(6);
  });
});
