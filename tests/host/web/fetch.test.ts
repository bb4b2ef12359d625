import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeSetting } from '../../../native-host/store/settings.ts';
import { vouch } from '../../../native-host/store/tiers.ts';
import { fetchPage } from '../../../native-host/web/fetch.ts';
import { REQUEST_MS } from '../../../native-host/admission/guarded-get.ts';
import { worded } from '../../../policy/advice.ts';
import { startArchive } from '../../practice/archive.ts';
import { pageJpeg } from '../../practice/iiif-book.ts';
import { answer, codeOf, redirectTo, webDesk } from '../../rig/web-desk.ts';
import { storedPageText } from '../../../native-host/web/stored-text.ts';
import { saying } from '../../rig/saying.ts';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

const read = (path) => readFileSync(path, 'utf8');

/** Fetches one answer from a site of which nothing is known. */
function fetchAnswer(desk, ...given) {
  archive.route('site.example', /^\/it/, typeof given[0] === 'function' ? given[0] : answer(...given));
  return desk.fetch('https://site.example/it');
}

describe('where it is stored', () => {
  test('under web/<host>/<path>, in place of the earlier copy and its text', async () => {
    const desk = webDesk(archive);
    const first = await desk.fetch('https://Site.example:8443/books/12');
    expect(first.path).toBe(join(desk.research.dir, 'web/site.example/books/12'));
    expect(read(first.textPath)).toContain('/books/12');
    archive.route('site.example', /^\/books\/12$/, answer('application/zip', 'second'));
    expect(await desk.fetch('https://site.example/books/12')).toMatchObject({
      path: first.path,
      textPath: null,
    });
    expect([read(first.path), desk.files()]).toEqual(['second', ['site.example/books/12']]);
  });

  test.each([[['/a', '/a/b', '/a/']], [['/a/b', '/a/', '/a']]])(
    '%j are all kept, and fetched again to the same place',
    async (paths) => {
      const desk = webDesk(archive);
      const stored = [];
      for (const path of [...paths, ...paths]) stored.push((await desk.fetch(`site.example${path}`)).path);
      expect(stored.slice(3)).toEqual(stored.slice(0, 3));
      paths.forEach((path, index) => expect(read(stored[index])).toContain(`<p>${path}</p>`));
    },
  );

  test('a failed or cut answer leaves the earlier copy, and nothing else', async () => {
    const desk = webDesk(archive);
    const { path } = await fetchAnswer(desk, 'application/zip', 'good');
    const cut = (request, response) =>
      response.writeHead(200, { 'content-length': 9000 }).write('part', () => response.destroy());
    expect(await codeOf(fetchAnswer(desk, 'text/html', 'gone', { status: 404 }))).toBe('http-status');
    expect(await codeOf(fetchAnswer(desk, cut))).toBe('unreachable');
    expect([read(path), desk.files()]).toEqual(['good', ['site.example/it']]);
  });
});

describe('redirects and counting', () => {
  const counted = (desk) => desk.machine.db.all('SELECT url, status FROM ledger ORDER BY id');

  test('each hop is counted, and the file is named for the last', async () => {
    const desk = webDesk(archive);
    archive.route('hop.example', /^\/1$/, redirectTo('2'));
    archive.route('hop.example', /^\/2$/, redirectTo('//end.example/3'));
    expect((await desk.fetch('hop.example/1')).path).toMatch(/web.end\.example.3$/);
    expect(counted(desk)).toMatchObject([
      { url: 'https://hop.example/1', status: 302 },
      { url: 'https://hop.example/2', status: 302 },
      { url: 'https://end.example/3', status: 200 },
    ]);
  });

  test('a hop to a closed path or a forbidden site is never sent', async () => {
    const desk = webDesk(archive);
    archive.route('shut.example', /^\/robots/, answer('text/plain', 'User-agent: *\nDisallow: /private'));
    archive.route('shut.example', /^\/to\?(.*)/, (request, response, [, target]) =>
      redirectTo(target)(request, response),
    );
    expect(await codeOf(desk.fetch('shut.example/to?/private/1'))).toBe('robots-path');
    expect(await codeOf(desk.fetch('shut.example/to?https://www.familysearch.org/x'))).toBe('forbidden');
    expect(await codeOf(desk.fetch('shut.example/to?/public/1'))).toBe('done');
    expect(archive.log.map(({ path }) => path).filter((path) => !/^\/(to|robots)/.test(path))).toEqual([
      '/public/1',
    ]);
  });

  test('a loop ends after ten redirects', async () => {
    const desk = webDesk(archive);
    expect(await codeOf(fetchAnswer(desk, redirectTo('/it')))).toBe('too-many-redirects');
    expect(desk.reached('site.example')).toHaveLength(11);
  });

  test('Crawl-delay paces the hops', async () => {
    const desk = webDesk(archive);
    const times = [];
    archive.route('slow.example', /^\/robots/, answer('text/plain', 'User-agent: *\nCrawl-delay: 7'));
    archive.route('slow.example', /^\/(\d)/, (request, response, [, step]) => {
      times.push(desk.clock.read().wall);
      (step === '1' ? redirectTo('/2') : answer('text/plain', 'here'))(request, response);
    });
    await desk.fetch('slow.example/1');
    expect(times[1] - times[0]).toBe(7000);
  });

  test.each([
    [429, { 'retry-after': '300' }, '5 min'],
    [403, {}, '24 h'],
  ])('%i rests the site', async (status, headers, time) => {
    const desk = webDesk(archive);
    await expect(fetchAnswer(desk, 'text/html', 'no', { status, headers })).rejects.toMatchObject({
      code: 'resting',
      hint: expect.stringContaining(time),
    });
    expect(await codeOf(desk.fetch('site.example/other'))).toBe('resting');
    expect(desk.reached('site.example')).toEqual(['/it']);
  });

  test("past a session's limit the human is asked once, and unattended it is refused", async () => {
    const desk = webDesk(archive);
    writeSetting(desk.machine, 'web.perHost', 1);
    const fetchIn = (session, canAsk) =>
      codeOf(fetchPage(desk.caller({ session, canAsk }), 'busy.example/p'));
    const three = async (...how) => [await fetchIn(...how), await fetchIn(...how), await fetchIn(...how)];
    expect(await three('unattended', false)).toEqual(['done', 'session-limit', 'session-limit']);
    expect(await three('declined', true)).toEqual(['done', 'session-limit', 'session-limit']);
    desk.agrees = true;
    expect(await three('agreed', true)).toEqual(['done', 'done', 'done']);
    expect([desk.asked.length, desk.reached('busy.example').length]).toEqual([2, 5]);
  });

  test('offline, nothing is sent or counted', async () => {
    const desk = webDesk(archive);
    expect(await codeOf(fetchPage(desk.caller({ env: { STROM_OFFLINE: '1' } }), 'site.example'))).toBe(
      'offline',
    );
    expect([archive.log, counted(desk)]).toEqual([[], []]);
  });
});

describe('what came', () => {
  test('an image is dropped, by its type or its bytes, unless the archive is allowed', async () => {
    const desk = webDesk(archive);
    const jpeg = await pageJpeg(1);
    const answers = [
      ['image/svg+xml', '<svg/>'],
      ['text/html', jpeg],
      [null, jpeg],
      ['application/octet-stream', gzipSync(jpeg), { headers: { 'content-encoding': 'gzip' } }],
    ];
    for (const given of answers) expect(await codeOf(fetchAnswer(desk, ...given))).toBe('image-by-fetch');
    expect(desk.files()).toEqual([]);
    vouch(desk.machine, 'site.example');
    expect(readFileSync((await fetchAnswer(desk, 'image/jpeg', jpeg)).path).equals(jpeg)).toBe(true);
  });

  test('a bot check is not stored, but a page with a guarded form is', async () => {
    const desk = webDesk(archive);
    const widget = '<div class="g-recaptcha"></div>';
    expect(await codeOf(fetchAnswer(desk, 'text/html', `<html>${widget}`))).toBe('human-check');
    const form = `<form><input type=hidden name=token value=${'x'.repeat(2000)}>${widget}</form>`;
    expect(await codeOf(fetchAnswer(desk, 'text/html', form))).toBe('human-check');
    expect(await codeOf(fetchAnswer(desk, 'text/html', '', { status: 202 }))).toBe('human-check');
    expect(desk.files()).toEqual([]);
    expect(
      await codeOf(fetchAnswer(desk, 'text/html', `<p>${'Parish history. '.repeat(200)}${widget}`)),
    ).toBe('done');
  });

  test('a short record with a guarded comment form is a page, and a check drawn by script is none', async () => {
    const desk = webDesk(archive);
    const record = `<p>${'Baptisms of Lhota, 1784. '.repeat(20)}<form><textarea></textarea><div class="g-recaptcha"></div></form>`;
    expect(await codeOf(fetchAnswer(desk, 'text/html', record))).toBe('done');
    const drawn = '<p>One moment<div id="c"></div><script>turnstile.render("#c")</script>';
    expect(await codeOf(fetchAnswer(desk, 'text/html', drawn))).toBe('human-check');
  });

  test('scans in a PDF or ZIP are dropped like an image, unless the archive allows them', async () => {
    const desk = webDesk(archive);
    const scan = await sharp({ create: { width: 900, height: 1200, channels: 3, background: 'tan' } })
      .jpeg()
      .toBuffer();
    const pdf = Buffer.from(
      `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 90 120]/Resources<</XObject<</I 5 0 R>>>>/Contents 4 0 R>> endobj
4 0 obj <</Length 23>> stream\n90 0 0 120 0 0 cm /I Do\nendstream endobj
5 0 obj <</Subtype/Image/Width 900/Height 1200/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode/Length ${scan.length}>> stream
${scan.toString('latin1')}\nendstream endobj
trailer <</Root 1 0 R>>`,
      'latin1',
    );
    const zip = (name) => Buffer.from(zipSync({ [name]: scan }));
    for (const body of [pdf, zip('book/1.jpg')])
      expect(await codeOf(fetchAnswer(desk, 'text/html', body))).toBe('image-by-fetch');
    expect(desk.files()).toEqual([]);
    expect(await codeOf(fetchAnswer(desk, 'application/zip', zip('index.csv')))).toBe('done');
    vouch(desk.machine, 'site.example');
    expect(await codeOf(fetchAnswer(desk, 'application/pdf', pdf))).toBe('done');
  });

  test('a proxy is not asked for a closed archive', async () => {
    const url = 'https://proxy.example/?url=https://www.familysearch.org/';
    expect(await codeOf(webDesk(archive).fetch(url))).toBe('forbidden');
  });

  test('a packed page in windows-1250 keeps its bytes and becomes text with its links', async () => {
    const desk = webDesk(archive);
    const page = Buffer.from('<title>Matriky</title><a href="k/1">Dvo\xf8\xe1k, \x8ai\x9eka</a>', 'latin1');
    const fetched = await fetchAnswer(desk, 'text/html; charset=windows-1250', brotliCompressSync(page), {
      headers: { 'content-encoding': 'br' },
    });
    expect([fetched.title, read(fetched.textPath)]).toEqual([
      'Matriky',
      '[Dvořák, Šižka](https://site.example/k/1)\n',
    ]);
    expect(readFileSync(fetched.path)).toEqual(page);
  });

  test('a page that names no encoding and is not UTF-8 gets its text by the advice, with no request', async () => {
    const desk = webDesk(archive);
    const czech = readFileSync(new URL('../../fixtures/undeclared-windows-1250.html', import.meta.url));
    const page = Buffer.concat([czech, Buffer.from('<a href="k/1">1</a>')]);
    const fetched = await fetchAnswer(desk, 'text/html', page);
    expect(fetched).toMatchObject({ code: 'unknown-encoding', textPath: null, title: null });
    expect(readFileSync(fetched.path)).toEqual(page);

    const requests = archive.log.length;
    const [, path, encoding] = /strom web text (\S+) --encoding (\S+)$/.exec(worded(fetched.note));
    const { textPath } = await storedPageText(desk.caller(), path, encoding);
    expect(read(textPath)).toMatch(
      /^Kniha oddaných fary .* Ženich Lukáš .*\[1\]\(https:\/\/site\.example\/k\/1\)\n$/,
    );
    expect(archive.log).toHaveLength(requests);

    expect((await storedPageText(desk.caller(), path, 'utf-8')).note).toContain('not all UTF-8');
    expect(await codeOf(storedPageText(desk.caller(), path, 'czech'))).toBe('usage');
    expect(await codeOf(storedPageText(desk.caller(), textPath, encoding))).toBe('usage');
    expect(await codeOf(storedPageText(desk.caller(), `${path}-gone`, encoding))).toBe('file-access');
    await desk.humanSets({ folders: [{ path: desk.research.path('web'), mode: 'read-only' }] });
    expect(await codeOf(storedPageText(desk.caller(), path, encoding))).toBe('folder-read-only');
  });

  test('a PDF becomes text, and a damaged one is kept with a note', async () => {
    const desk = webDesk(archive);
    const content = 'BT /F1 12 Tf 20 50 Td (Baptisms 1784) Tj ET';
    const pdf = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length ${content.length}>>stream\n${content}\nendstream endobj\ntrailer<</Root 1 0 R>>`;
    expect(read((await fetchAnswer(desk, 'application/octet-stream', pdf)).textPath)).toBe(
      '[Page 1]\nBaptisms 1784\n',
    );
    expect(await fetchAnswer(desk, 'application/pdf', '%PDF-1.4 torn')).toMatchObject({
      textPath: null,
      note: expect.stringContaining('damaged'),
    });
  });

  test('a recording becomes text only with a transcriber, which gets its name as one word', async () => {
    const desk = webDesk(archive);
    archive.route('radio.example', /\.mp3$/, answer('audio/mpeg', 'sound'));
    const listen = () => desk.fetch("radio.example/grandma's $(story); 1.mp3");
    expect(await listen()).toMatchObject({ textPath: null, note: saying(/no transcriber/) });

    const script = join(desk.dir, 'my transcriber.cjs');
    writeFileSync(
      script,
      'console.log("Heard", require("fs").readFileSync(process.argv[2].slice(5), "utf8"))',
    );
    writeSetting(desk.machine, 'web.transcriber', `"${process.execPath}" "${script}" --in={file}`);
    expect(read((await listen()).textPath)).toBe('Heard sound\n');
    writeSetting(desk.machine, 'web.transcriber', join(desk.dir, 'missing'));
    expect(await listen()).toMatchObject({ textPath: null, note: saying(/failed/) });
  });
});

describe('limits', () => {
  test('an answer that announces more than 500 MB is dropped unread', async () => {
    const desk = webDesk(archive);
    const huge = (request, response) =>
      response.writeHead(200, { 'content-length': 501 * 2 ** 20 }).write('x');
    await expect(fetchAnswer(desk, huge)).rejects.toThrow('more than 500 MB');
    expect(desk.files()).toEqual([]);
  });

  test('one that unpacks to more than 100 MB is dropped', async () => {
    const desk = webDesk(archive);
    const packed = Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(2 ** 20))));
    await expect(
      fetchAnswer(desk, 'text/html', packed, { headers: { 'content-encoding': 'gzip' } }),
    ).rejects.toThrow('unpacks to more than 100 MB');
    expect(desk.files()).toEqual([]);
  });

  test('one that never ends is given up', async () => {
    const desk = webDesk(archive);
    const timer = new AbortController();
    const real = AbortSignal.timeout.bind(AbortSignal);
    const spy = vi
      .spyOn(AbortSignal, 'timeout')
      .mockImplementation((ms) => (ms === REQUEST_MS ? timer.signal : real(ms)));
    onTestFinished(() => spy.mockRestore());
    const endless = (request, response) => response.write('drip', () => setTimeout(() => timer.abort(), 50));
    await expect(fetchAnswer(desk, endless)).rejects.toThrow('took too long');
    expect(desk.files()).toEqual([]);
  });
});
