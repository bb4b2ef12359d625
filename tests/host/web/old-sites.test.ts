import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import iconv from 'iconv-lite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fetchPage } from '../../../native-host/web/fetch.ts';
import { storedPageText } from '../../../native-host/web/stored-text.ts';
import { worded } from '../../../policy/advice.ts';
import { startArchive } from '../../practice/archive.ts';
import { answer, codeOf, redirectTo, webDesk } from '../../rig/web-desk.ts';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

const read = (path) => readFileSync(path, 'utf8');
const sample = (name) => readFileSync(new URL(`../../fixtures/cases/${name}`, import.meta.url));

function fetchAnswer(desk, ...given) {
  archive.route('old.example', /^\/it/, answer(...given));
  return desk.fetch('https://old.example/it');
}
const textOf = async (...given) => read((await fetchAnswer(webDesk(archive), ...given)).textPath);

async function followNote(desk, { note }) {
  const [, path, encoding] = /strom web text '?([^\s']+)'? --encoding (\S+)$/.exec(worded(note));
  return read((await storedPageText(desk.caller(), path, encoding)).textPath);
}

describe('pages', () => {
  test.each([
    ['rowspan.html', '| Lhota | Baptisms | 1784 |\n| Lhota | Burials | 1790 |'],
    ['icon-titles.html', '| Anna | Born 2.3.1801 [Scan](https://old.example/scan/1) |'],
    ['query-1250.html', '[x](https://old.example/find?obec=%8E%EF%E1r)'],
    ['record-with-form.html', 'Lhota, call number 7, 212 images, with an index.'],
  ])('%s', async (name, text) => expect(await textOf('text/html', sample(name))).toContain(text));

  test("another crawler's delay does not pace us", async () => {
    const desk = webDesk(archive);
    archive.route('other.example', /^\/robots/, answer('text/plain', sample('robots-other-delay.txt')));
    const before = desk.clock.read().wall;
    for (const page of [1, 2]) await desk.fetch(`other.example/${page}`);
    expect(desk.clock.read().wall - before).toBeLessThan(10_000);
    expect(await codeOf(desk.fetch('other.example/admin'))).toBe('robots-path');
  });

  test.each([
    ['text/html; charset=iso-8859-1', iconv.encode('<meta charset=windows-1250><p>Dvořák', 'cp1250')],
    ['text/html', Buffer.from('<meta charset=windows-1250><p>Dvořák')],
  ])('a page that gainsays its encoding says so, and the advice reads it (%s)', async (type, body) => {
    const desk = webDesk(archive);
    expect(await followNote(desk, await fetchAnswer(desk, type, body))).toBe('Dvořák\n');
  });

  test("a site's encoding, once named, serves the query and a page that names none", async () => {
    const desk = webDesk(archive);
    archive.route('old.example', /^\/find/, answer('text/html', iconv.encode('<p>Žďár', 'cp1250')));
    const find = (encoding) =>
      fetchPage(desk.caller(), 'old.example/find?obec=Žďár&p=%E1', undefined, encoding);
    expect(await codeOf(find('czech'))).toBe('usage');
    expect(read((await find('windows-1250')).textPath)).toBe('Žďár\n');
    expect(desk.reached('old.example')).toEqual(['/find?obec=%8E%EF%E1r&p=%E1']);
  });

  test('a Refresh header is named, and not followed', async () => {
    const desk = webDesk(archive);
    const { note } = await fetchAnswer(desk, 'text/html', 'Moved', { headers: { refresh: '0; url=/new' } });
    expect(worded(note)).toContain('strom web fetch https://old.example/new');
    expect(desk.reached('old.example')).toEqual(['/it']);
  });
});

describe('redirects', () => {
  const raw = (location) => (request, response) =>
    response.socket.end(
      Buffer.concat([
        Buffer.from('HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: '),
        location,
        Buffer.from('\r\n\r\n'),
      ]),
    );
  const setting = (cookie, location) =>
    answer(null, '', { status: 302, headers: { location, 'set-cookie': cookie } });
  const showCookie = (request, response) =>
    answer('text/plain', request.headers.cookie ?? 'none')(request, response);

  test.each([
    ['utf8', '/%C5%BD%C4%8F%C3%A1r%20%C5%A0?o=%C3%A0'],
    ['cp1250', '/%8E%EF%E1r%20%8A?o=%E1'],
  ])('raw accents in %s go back as the same bytes', async (encoding, path) => {
    const desk = webDesk(archive);
    const query = encoding === 'utf8' ? 'à' : 'á';
    archive.route('raw.example', /^\/go/, raw(iconv.encode(`/Žďár Š?o=${query}`, encoding)));
    expect((await desk.fetch('raw.example/go')).url).toBe(`https://raw.example${path}`);
    expect(desk.reached('raw.example')).toEqual(['/go', path]);
  });

  test('raw accents do not slip past robots.txt', async () => {
    const desk = webDesk(archive);
    archive.route('shut.example', /^\/robots/, answer('text/plain', 'User-agent: *\nDisallow: /Žďár'));
    archive.route('shut.example', /^\/go/, raw(Buffer.from('/Žďár/1')));
    expect([await codeOf(desk.fetch('shut.example/go')), desk.reached('shut.example')]).toEqual([
      'robots-path',
      ['/go'],
    ]);
  });

  test('a site that wants its cookie everywhere is read, paced and logged, and each fetch starts without it', async () => {
    const desk = webDesk(archive);
    const seen = [];
    archive.route('jar.example', /./, (request, response) => {
      const isRobots = request.url === '/robots.txt';
      if (!isRobots) seen.push([request.headers.cookie, desk.clock.read().wall]);
      const body = isRobots ? 'User-agent: *\nCrawl-delay: 7' : 'here';
      const set = setting(['s=1; Path=/; HttpOnly', 'lang=cs'], request.url);
      (request.headers.cookie ? answer('text/plain', body) : set)(request, response);
    });
    for (const page of [1, 2]) expect(read((await desk.fetch(`jar.example/${page}`)).path)).toBe('here');
    expect(seen.map(([cookie, time]) => [cookie, time - seen[0][1]])).toEqual([
      [undefined, 0],
      ['s=1; lang=cs', 7000],
      [undefined, 14_000],
      ['s=1; lang=cs', 21_000],
    ]);
    expect(
      desk.machine.db
        .all('SELECT status FROM requests')
        .map(({ status }) => status)
        .sort(),
    ).toEqual([200, 200, 200, 302, 302, 302]);
  });

  test.each([
    ['s=1', 'https://elsewhere.example/show', 'none'],
    ['s=1; Domain=elsewhere.example', 'https://elsewhere.example/show', 'none'],
    ['s=1; Domain=example', 'https://elsewhere.example/show', 'none'],
    ['s=1', 'https://img.parish.example/show', 'none'],
    ['s=1; Domain=parish.example', 'https://img.parish.example/show', 's=1'],
    ['s=1; Secure', 'http://www.parish.example/show', 'none'],
    ['s=1; Path=/other', '/show', 'none'],
    ['s=1; Max-Age=0', '/show', 'none'],
    [`s=${'1'.repeat(5000)}`, '/show', 'none'],
    ['s=\xe8', '/show', 's=\xe8'],
  ])('a cookie goes only where a browser would send it (%#)', async (cookie, location, sent) => {
    for (const host of ['elsewhere.example', 'img.parish.example', 'www.parish.example'])
      archive.route(host, /^\/show/, showCookie);
    archive.route('www.parish.example', /^\/go/, setting(cookie, location));
    expect(read((await webDesk(archive).fetch('www.parish.example/go')).path)).toBe(sent);
  });

  test('a cookie outlasts a round through another site', async () => {
    archive.route('home.example', /^\/go/, setting('s=1', 'https://away.example/back'));
    archive.route('away.example', /^\/back/, redirectTo('https://home.example/show'));
    archive.route('home.example', /^\/show/, showCookie);
    expect(read((await webDesk(archive).fetch('home.example/go')).path)).toBe('s=1');
  });
});

describe('files that are known by their content', () => {
  const tree = (char, name, end = '\r\n') =>
    ['0 HEAD', `1 CHAR ${char}`, '0 @I1@ INDI', `1 NAME ${name}`, '1 NOTE <b>', '0 TRLR', ''].join(end);
  const NAME = 'Jiří /Müller/';

  test.each([
    ['UTF-8', 'text/html', Buffer.from(tree('UTF-8', NAME))],
    ['UTF-8 with a mark', 'application/octet-stream', Buffer.from(`\ufeff${tree('UTF-8', NAME, '\r')}`)],
    ['UTF-8 under an old header', 'text/plain; charset=iso-8859-1', Buffer.from(tree('ANSEL', NAME))],
    ['UTF-16 with a mark', 'application/x-gedcom', iconv.encode(`\ufeff${tree('UNICODE', NAME)}`, 'utf16le')],
    ['UTF-16LE', null, iconv.encode(tree('UNICODE', NAME), 'utf16le')],
    ['UTF-16BE', 'image/x-ged', iconv.encode(tree('UNICODE', NAME), 'utf16be')],
    ['ANSEL', 'text/plain; charset=utf-8', Buffer.from(tree('ANSEL', 'Ji\xe9r\xe2i /M\xe8uller/'), 'latin1')],
    ['a named code page', 'text/html', iconv.encode(tree('WINDOWS-1250', NAME), 'cp1250')],
    ['a numbered one', 'text/html', iconv.encode(tree('IBMPC\r\n2 VERS 852', NAME), 'cp852')],
    [
      'ANSI that the server names',
      'text/plain; charset=windows-1250',
      iconv.encode(tree('ANSI', NAME), 'cp1250'),
    ],
  ])('a GEDCOM file in %s', async (_, type, body) => {
    const fetched = await fetchAnswer(webDesk(archive), type, body);
    expect(fetched).toMatchObject({ kind: 'gedcom', note: null });
    expect(read(fetched.textPath)).toContain(`\n1 NAME ${NAME}\n1 NOTE <b>\n`);
    expect(readFileSync(fetched.path)).toEqual(body);
  });

  test.each([
    ['ANSI', 'cp1250'],
    ['IBMPC', 'cp852'],
    ['ASCII', 'cp1250'],
    ['UTF-8', 'cp1250'],
  ])('a header of %s leaves the code page open, and the advice reads %s', async (char, encoding) => {
    const desk = webDesk(archive);
    const fetched = await fetchAnswer(desk, 'text/html', iconv.encode(tree(char, NAME), encoding));
    if (/ANSI|IBMPC/.test(char)) expect(read(fetched.textPath)).toContain('Müller');
    else expect(fetched).toMatchObject({ code: 'unknown-encoding', textPath: null });
    expect(await followNote(desk, fetched)).toBe(tree(char, NAME, '\n'));
  });

  test('ANSEL has letters of its own, two accents on one, and an accent before a cut', async () => {
    const name = '\xa1\xe2od\xe2z \xa3or\xb3e Wei\xcf \xe3\xe2e Dvo\xe9\r\n2 CONC r';
    expect(await textOf(null, Buffer.from(tree('ANSEL', name), 'latin1'))).toContain(
      'Łódź Đorđe Weiß ế Dvo\n2 CONC ř',
    );
  });

  test.each(['', '\ufeff', '<br /><b>Warning</b>: headers already sent\n'])(
    'a PDF sent as a page, after %j',
    async (before) => {
      const content = 'BT /F1 12 Tf 20 50 Td (Baptisms 1784) Tj ET';
      const pdf = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length ${content.length}>>stream\n${content}\nendstream endobj\ntrailer<</Root 1 0 R>>`;
      expect(await textOf('text/html', before + pdf)).toBe('[Page 1]\nBaptisms 1784\n');
    },
  );

  test.each([
    ['application/pdf', '<!-- x --><p>Log in for %PDF-1.4 files', 'Log in for %PDF-1.4 files\n'],
    ['application/vnd.ms-excel', '<table><tr><td>a<td>b</table>', '| a | b |\n'],
    ['application/octet-stream', 'Jan;1801\r\nEva;1802\r\n', 'Jan;1801\nEva;1802\n'],
  ])('text that is sent as %s', async (type, body, text) => expect(await textOf(type, body)).toBe(text));
});

describe('one path, several answers', () => {
  const echo = (request, response) =>
    answer('text/html', `<a href="#">${request.url}</a> <a href="?p=2">on</a>`)(request, response);
  beforeAll(() => archive.route('find.example', /^\/(?!robots)/, echo));

  test('each query keeps a copy of its own, and the plain path holds the latest', async () => {
    const desk = webDesk(archive);
    const queries = ['?obec=Lhota&rok=1801', '?obec=LHOTA&rok=1801', `?${'../%00:*'.repeat(99)}`, ''];
    const pages = [];
    for (const query of [...queries, queries[0]]) {
      const page = await desk.fetch(`find.example/s.php${query}`);
      expect(page.latestPath).toBe(desk.research.path('web/find.example/s.php'));
      expect([read(page.latestPath), read(`${page.latestPath}@text.txt`)]).toEqual([
        read(page.path),
        read(page.textPath),
      ]);
      pages.push(page);
    }
    queries.forEach((query, index) => expect(read(pages[index].textPath)).toContain(`/s.php${query} `));
    expect(pages[4].path).toBe(pages[0].path);
    expect(basename(pages[0].path)).toMatch(/^obec=Lhota,rok=1801@[0-9a-f]{16}\.php$/);
    expect(new Set(desk.files().map((name) => name.toLowerCase())).size).toBe(10);
  });

  test('the page without a query is not lost to the first query', async () => {
    const desk = webDesk(archive);
    const form = await desk.fetch('find.example/s');
    const [page, text] = [read(form.path), read(form.textPath)];
    await desk.fetch('find.example/s?a=1');
    const kept = join(`${form.path}@queries`, '@none');
    expect([read(kept), read(`${kept}@text.txt`)]).toEqual([page, text]);
  });

  test('a link at the plain path is replaced, not written through', async () => {
    const desk = webDesk(archive);
    const { latestPath } = await desk.fetch('find.example/s?a=1');
    const outside = join(desk.dir, 'outside');
    writeFileSync(outside, 'mine');
    for (const path of [latestPath, `${latestPath}@text.txt`]) {
      rmSync(path);
      symlinkSync(outside, path);
    }
    desk.agrees = true;
    await desk.fetch('find.example/s?a=2');
    expect(read(outside)).toBe('mine');
  });

  test('paths that differ only in case stay apart on any file system, and each knows its address', async () => {
    const desk = webDesk(archive);
    const paths = ['/K/a.htm', '/K/A.htm', '/k/a.htm', '/k/A.htm?x=1', '/k'];
    const pages = [];
    for (const path of [...paths, ...paths]) pages.push(await desk.fetch(`find.example${path}`));
    expect(pages.slice(5).map(({ path }) => path)).toEqual(pages.slice(0, 5).map(({ path }) => path));
    expect(new Set(desk.files().map((name) => name.toLowerCase())).size).toBe(12);
    for (const [index, path] of paths.entries()) {
      const { textPath } = await storedPageText(desk.caller(), pages[index].path, 'utf-8');
      expect(read(textPath)).toBe(`${path} [on](https://find.example${path.split('?')[0]}?p=2)\n`);
    }
  });
});
