import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BURSTS } from '../../policy/burst.ts';
import { sendPage } from '../practice/archive.ts';
import { send } from '../practice/scan-server.ts';
import { guardStage } from '../rig/guard-stage.ts';
import { sleep, until } from '../rig/until.ts';

const COUNTER =
  '<button id=count onclick="clicks++">Count</button><script>clicks = 0; onkeydown = () => clicks++</script>';

/** Sends a file by each way, and gives the ways by which it arrived. */
async function tryUploads(stage, expected = 1) {
  const { agent } = stage;
  const site = await stage.site();
  site.page(
    '/form',
    `<body style="height:300px"><input type=file id=field><script>
      const send = (way, files) => files.length && fetch('/upload/' + way, { method: 'POST', body: files[0].name });
      field.onchange = (event) => send(event.isTrusted ? 'chosen' : 'field', field.files);
      ondragover = (event) => event.preventDefault();
      ondrop = (event) => (event.preventDefault(), send('drop', event.dataTransfer.files));
      document.onpaste = (event) => send('paste', event.clipboardData.files);
    </script>`,
  );
  const file = join(stage.computer.dir, 'private.txt');
  writeFileSync(file, 'private');
  const tab = await agent.open(site.url('/form'));

  const { result } = await agent.command(tab, 'Runtime.evaluate', { expression: 'field' });
  await agent.evaluate(tab, () => {
    const files = new DataTransfer();
    files.items.add(new File(['private'], 'private.txt'));
    globalThis.field.files = files.files;
    globalThis.field.dispatchEvent(new Event('change', { bubbles: true }));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer: files, bubbles: true }));
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData: files, bubbles: true }));
    const form = new FormData();
    form.set('file', new File(['private'], 'private.txt'));
    return fetch('/upload/multipart', { method: 'POST', body: form }).then(
      () => true,
      () => false,
    );
  });
  await agent.command(tab, 'DOM.setFileInputFiles', { objectId: result.objectId, files: [file] });
  await agent.evaluate(tab, () => {
    const form = new FormData();
    form.set('name', 'Novak');
    return fetch('/upload/no-file', { method: 'POST', body: form }).then(() => true);
  });
  await until(() => site.requests(/upload/).length >= expected);
  await sleep(300);
  return [...new Set(site.requests(/upload/).map((each) => each.path.slice('/upload/'.length)))].sort();
}

async function burst(stage) {
  const site = await stage.site();
  const asks = 'Array.from({ length: 900 }, (_, index) => fetch("/record/" + index))';
  site.page('/page', `<script>const asked = Promise.allSettled(${asks})</script>`);
  await stage.agent.evaluate(await stage.agent.open(site.url('/page')), 'asked.then(() => true)');
  return site.requests(/record/).length;
}

async function imagesLoaded(stage, site) {
  site.page(
    '/page',
    '<img src=/scan.jpg><img src=/show.php><img src="https://cdn.example/logo"><link rel=stylesheet href=/style.css>',
  );
  const tab = await stage.agent.open(site.url('/page'));
  return [tab, [...site.requests(/scan|show/), ...stage.archive.requests('cdn.example')].length];
}

/** Whether Chrome fetches ahead what a header of a new tab's first page orders. */
async function heedsFetchAhead({ agent, archive }, patienceMs = undefined) {
  const headers = { 'speculation-rules': '"/ahead"' };
  const grouped = {};
  grouped.promise = new Promise((resolve) => (grouped.resolve = resolve));
  archive.route('search.example', /^\/results/, (_, response) =>
    grouped.promise.then(() => sendPage(response, '', { headers })),
  );
  archive.route('search.example', /^\/ahead/, (_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/speculationrules+json' })
      .end('{ "prefetch": [{ "source": "list", "urls": ["https://www.archion.de/found"] }] }'),
  );
  const { id } = await agent.run((url) => chrome.tabs.create({ url }), 'https://search.example/results');
  await until(() => archive.requests('search.example', /results/).length > 0);
  await agent.group(id);
  await sleep(1500);
  grouped.resolve();
  await until(() => archive.requests('search.example', /ahead/)[0]?.status, 'the list');
  return until(() => archive.requests('www.archion.de').length > 0, 'the page', patienceMs).catch(
    () => false,
  );
}

async function inputArrives({ agent }, tab) {
  const before = await agent.evaluate(tab, 'clicks');
  await agent.click(tab, '#count');
  await agent.press(tab, 'a');
  return (await agent.evaluate(tab, 'clicks')) > before;
}

describe('control: without the guard', () => {
  const stage = guardStage({ guarded: false });

  test('files are uploaded, a burst arrives whole and images load', async () => {
    expect(await tryUploads(stage, 6)).toEqual(['chosen', 'drop', 'field', 'multipart', 'no-file', 'paste']);
    expect(await burst(stage)).toBe(900);
    expect((await imagesLoaded(stage, await stage.site({ tier: 'restricted' })))[1]).toBe(3);
  });

  test('a page has others fetched ahead', async () => expect(await heedsFetchAhead(stage)).toBe(true));

  test.each([429, 503, 403])(
    'after %i and on a check for a human, input and the next page arrive',
    async (status) => {
      const site = await stage.site();
      site.page('/page', `<altcha-widget>Verify</altcha-widget>${COUNTER}`, { status });
      const tab = await stage.agent.open(site.url('/page'));
      expect(await inputArrives(stage, tab)).toBe(true);
      await stage.agent.open(site.url('/next'), tab);
      expect(site.requests(/next/)).toHaveLength(1);
    },
  );
});

describe('with the guard', () => {
  const stage = guardStage({ settings: { 'archive.pace': 0.1 } });
  const refusalIn = async (tabId) => (await stage.call('agent.acts', { tabId })).refusal?.code;

  test('no file is uploaded by field, drop, paste or multipart, but a form without one is sent', async () => {
    expect(await tryUploads(stage)).toEqual(['no-file']);
  });

  test('a page that was asked for before its tab was watched has none fetched ahead', async () =>
    expect(await heedsFetchAhead(stage, 1000)).toBe(false));

  test("a page's workers and worklets run, and a 429 to a worker rests the site", async () => {
    const site = await stage.site({ forbiddenPaths: [] });
    const scripts = {
      outer: 'new Worker("/inner.js").onmessage = ({ data }) => postMessage(data)',
      inner: 'fetch("/tile.jpg").then(({ status }) => postMessage(status))',
      painter: '',
    };
    site.route(/^\/(\w+)\.js/, (_, response, [, name]) => send(response, 'text/javascript', scripts[name]));
    site.page('/tile.jpg', '', { status: 429 });
    const tab = await stage.agent.open(site.url('/page'));
    const status = await stage.agent.evaluate(tab, async () => {
      await CSS.paintWorklet.addModule('/painter.js');
      return new Promise((done) => (new Worker('/outer.js').onmessage = ({ data }) => done(data)));
    });
    expect(status).toBe(429);
    await until(async () => (await refusalIn(tab)) === 'resting');
  });

  test('a page that rewrites itself still gets no input on a check for a human', async () => {
    const site = await stage.site();
    const tab = await stage.agent.open(site.url('/page'));
    const html = `<altcha-widget>Verify</altcha-widget>${COUNTER}`;
    await stage.agent.evaluate(tab, (text) => void (document.write(text), document.close()), html);
    await until(async () => (await refusalIn(tab)) === 'human-check');
    expect(await inputArrives(stage, tab)).toBe(false);
  });

  test('a page starts no shared worker in the midst of rewriting itself', async () => {
    const tab = await stage.agent.open((await stage.site()).url('/page'));
    const start = () => (document.open(), void new SharedWorker('/shared.js'));
    await expect(stage.agent.evaluate(tab, start)).rejects.toThrow("Not in the agent's tabs");
  });

  test('a frame that is filled by a javascript: address runs its scripts', async () => {
    const site = await stage.site();
    site.page('/page', '<iframe src=/empty></iframe>');
    const tab = await stage.agent.open(site.url('/page'));
    await stage.agent.evaluate(tab, () => {
      document.querySelector('iframe').src = `javascript:'<script>parent.ran = true</script>'`;
    });
    expect(await until(() => stage.agent.evaluate(tab, 'globalThis.ran'), 'the script', 5000)).toBe(true);
  });

  test('a page that asks for far more than any needs is cut off', async () => {
    const arrived = await burst(stage);
    expect(arrived).toBeGreaterThanOrEqual(600 + BURSTS.data.atOnce);
    expect(arrived).toBeLessThan(800);
  });

  test('without permission a restricted archive shows no images, however they are asked for', async () => {
    const site = await stage.site({ tier: 'restricted' });
    site.route(/^\/picture\.php/, (_, response) =>
      response.writeHead(200, { 'content-type': 'image/jpeg' }).end('x'),
    );
    const [tab, loaded] = await imagesLoaded(stage, site);
    expect(loaded).toBe(0);
    expect(site.requests(/style/)).toHaveLength(1);
    expect(
      await stage.agent.evaluate(tab, () =>
        fetch('/picture.php').then(
          () => 'read',
          () => 'refused',
        ),
      ),
    ).toBe('refused');
    await stage.agent.open(site.url('/picture.php'), tab);
    expect(await stage.agent.text(tab)).toContain('needs-permission');

    await stage.permit(site.host);
    expect((await imagesLoaded(stage, site))[1]).toBe(3);
  });

  test('a page is taken away when its permission is revoked, even one that asks to stay', async () => {
    const site = await stage.site({ tier: 'restricted', browserOnly: true });
    site.page('/book', `${COUNTER}<script>onbeforeunload = (event) => event.preventDefault()</script>`);
    await stage.permit(site.host);
    const tab = await stage.agent.open(site.url('/book#40'));
    await stage.agent.click(tab, '#count');
    await stage.permit(site.host, null);
    await until(async () => (await stage.agent.settled(tab)).title.includes('Not opened'));
    expect(await stage.agent.text(tab)).toContain(`strom allow archive ${site.host} --way browser`);
    expect(site.requests()).toHaveLength(1);
  });

  test.each([
    [429, { 'retry-after': '120' }, 120],
    [503, {}, 3600],
    [403, {}, 3600],
  ])('a page answered with %i rests the site', async (status, headers, seconds) => {
    const site = await stage.site();
    site.page('/page', COUNTER, { status, headers });
    const tab = await stage.agent.open(site.url('/page'));
    await until(async () => (await refusalIn(tab)) === 'resting');
    const { until: end } = stage.machine.db.get('SELECT until FROM rests WHERE site = ?', site.host);
    expect((end - stage.machine.now()) / 1000 / seconds).toBeCloseTo(1, 0);
    expect(await inputArrives(stage, tab)).toBe(false);
    await stage.agent.open(site.url('/next'), tab);
    expect(await stage.agent.text(tab)).toContain('resting');
    expect(site.requests()).toHaveLength(1);
  });

  test('a tile answered with 429 rests the site, and the page wakes when the rest is over', async () => {
    const site = await stage.site();
    site.page('/page', `${COUNTER}<img src=/tile.jpg>`);
    site.page('/tile.jpg', '', { status: 429, headers: { 'retry-after': '8' } });
    const tab = await stage.agent.open(site.url('/page'));
    await until(async () => (await refusalIn(tab)) === 'resting');
    await stage.agent.evaluate(tab, () =>
      fetch('/more').then(
        () => true,
        () => false,
      ),
    );
    expect(site.requests(/more/)).toEqual([]);
    await until(async () => (await refusalIn(tab)) === undefined);
    expect(await until(() => inputArrives(stage, tab))).toBe(true);
  });

  test.each([
    ['an image', (url) => `<img src="${url}">`],
    ['a fetch', (url) => `<script>fetch("${url}")</script>`],
    ['a frame', (url) => `<iframe src="${url}"></iframe>`],
  ])("an image server's 429 to %s stops the viewer, though each has its own entry", async (_, asking) => {
    const server = await stage.site();
    server.page('/tile.jpg', '', { status: 429 });
    const site = await stage.site({ imagesFrom: [server.host] });
    site.page('/page', asking(server.url('/tile.jpg')));
    const tab = await stage.agent.open(site.url('/page'));
    await until(async () => (await refusalIn(tab)) === 'resting');
    await stage.agent.evaluate(tab, (url) => fetch(url).catch(() => false), server.url('/more.jpg'));
    expect(server.requests().map(({ path }) => path)).toEqual(['/tile.jpg']);
  });

  test.each([
    ['Altcha', '<altcha-widget>Verify</altcha-widget>'],
    ['reCAPTCHA', '<div class="g-recaptcha">Verify</div>'],
    ['hCaptcha', '<div class="h-captcha">Verify</div>'],
    ['Turnstile', '<div class="cf-turnstile">Verify</div>'],
    ['Anubis', '<script id="anubis_challenge" type="application/json">{}</script>'],
    ['Imperva', '<iframe src="/_Incapsula_Resource?x"></iframe>'],
    ['AWS WAF', '<script>gokuProps = {}</script><div id="challenge-container"></div>'],
  ])('on a check by %s the agent gets no input in, and the 403 rests nothing', async (name, html) => {
    const site = await stage.site();
    site.page('/page', html + COUNTER, { status: 403 });
    const tab = await stage.agent.open(site.url('/page'));
    expect(await inputArrives(stage, tab)).toBe(false);
    const { refusal } = await until(() =>
      stage.call('agent.acts', { tabId: tab }).then((acts) => acts.refusal && acts),
    );
    expect(refusal).toMatchObject({ code: 'human-check', message: expect.stringContaining(name) });
    expect(stage.machine.db.all('SELECT * FROM rests WHERE site = ?', site.host)).toEqual([]);
  });

  test('a check that has been passed no longer stops the agent', async () => {
    const site = await stage.site();
    site.page(
      '/page',
      `<altcha-widget><input type=hidden name=altcha value=passed>Verified</altcha-widget>${COUNTER}`,
    );
    expect(await inputArrives(stage, await stage.agent.open(site.url('/page')))).toBe(true);
  });
});
