import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { worded } from '../../policy/advice.ts';
import { permit } from '../rig/permissions.ts';
import { judge } from '../../native-host/admission/learn-robots.ts';
import { learnFromAnswer } from '../../native-host/store/rests.ts';
import { DAY_MS } from '../../policy/pace.ts';
import { startArchive } from '../practice/archive.ts';
import { ruleBook } from '../rig/rule-book.ts';
import { saying } from '../rig/saying.ts';

const SECRET = 'http://parish.example/secret/1';
const RULES = 'User-agent: *\nDisallow: /secret/';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());
beforeEach(() => void archive.log.splice(0));

const answer = (status, body = '', headers = {}) =>
  archive.route(null, /^\/robots\.txt$/, (_, response) => response.writeHead(status, headers).end(body));

function online() {
  const book = ruleBook({ env: { HTTP_PROXY: archive.proxy, HTTPS_PROXY: archive.proxy } });
  return { ...book, check: async (url, way = 'fetch') => (await judge(book.requester, { url, way })).code };
}

test('it is read once under our own name, and kept for a day', async () => {
  const book = online();
  answer(200, RULES);
  expect([await book.check(SECRET), await book.check('http://parish.example/')]).toEqual([
    'robots-path',
    'ok',
  ]);
  expect(archive.log.map(({ headers }) => headers['user-agent'])).toEqual([
    expect.stringMatching(/^strom\/\d.*AI agent/),
  ]);
  answer(200, '');
  book.clock.advance(DAY_MS - 1);
  expect(await book.check(SECRET)).toBe('robots-path');
  book.clock.advance(1);
  expect(await book.check(SECRET)).toBe('ok');
});

test.each([401, 403, 404, 410])('%d means no rules, and is no refusal of our client', async (status) => {
  answer(status, RULES);
  expect(await online().check(SECRET)).toBe('ok');
});

const FAILURES = {
  500: () => answer(500),
  429: () => answer(429),
  'a bot check sent as 200': () => answer(200, '<html><title>Just a moment...</title>'),
  'a bot check sent as 403': () => answer(403, '', { 'cf-mitigated': 'challenge' }),
  'no answer': () => archive.route(null, /^\/robots\.txt$/, (request) => request.socket.destroy()),
};

test.each(Object.keys(FAILURES))(
  '%s closes the site for 5 minutes, or leaves the last copy',
  async (failure) => {
    const book = online();
    const open = 'http://data.matricula-online.eu/de/';
    FAILURES[failure]();
    expect(await book.check(open)).toBe('browser-only');
    answer(200, RULES);
    expect(await book.check(open)).toBe('browser-only');
    book.clock.advance(5 * 60_000);
    expect(await judge(book.requester, { url: open, way: 'fetch' })).toMatchObject({
      code: 'ok',
      tier: 'allowed',
    });

    FAILURES[failure]();
    book.clock.advance(DAY_MS);
    expect([await book.check(open), await book.check('http://data.matricula-online.eu/secret/')]).toEqual([
      'ok',
      'robots-path',
    ]);
    expect(archive.log).toHaveLength(3);
  },
);

test('of a site that is merely down, the first advice is to try again', async () => {
  const { requester } = online();
  const later = saying(/^Try again in five minutes\. .*strom allow archive parish\.example/);
  answer(500);
  for (const [way, code] of [
    ['fetch', 'browser-only'],
    ['download', 'browser-only'],
    ['browser', 'needs-permission'],
  ])
    expect(await judge(requester, { url: SECRET, way })).toMatchObject({ code, advice: later });
  await expect(permit(requester, SECRET, { way: 'slow', detail: 'readable' })).rejects.toMatchObject({
    code: 'browser-only',
    hint: later,
  });
  answer(200, 'User-agent: *\nDisallow: /');
  expect(worded((await judge(requester, { url: 'http://closed.example/', way: 'fetch' })).advice)).toMatch(
    /^Ask the human/,
  );
});

test.each([
  [5, 'robots-path'],
  [6, 'browser-only'],
])('%d redirects give %s', async (hops, code) => {
  answer(302, '', { location: `/hop/${hops - 1}` });
  archive.route(null, /^\/hop\/(\d+)$/, (_, response, [, left]) =>
    left === '0' ? response.end(RULES) : response.writeHead(301, { location: `/hop/${left - 1}` }).end(),
  );
  expect(await online().check(SECRET)).toBe(code);
});

test('a redirect is not followed into a closed archive', async () => {
  answer(302, '', { location: 'http://familysearch.org/x' });
  expect(await online().check(SECRET)).toBe('browser-only');
  expect(archive.log.map(({ host }) => host)).toEqual(['parish.example']);
});

test('a redirect reaches no page of a browser-only site, and nothing of one that rests or is kept by hand', async () => {
  const hostsAfter = async (location) => {
    const book = online();
    book.give('kept.example', 'manual');
    learnFromAnswer(book.requester.machine, 'tired.example', { status: 429, client: 'own' });
    archive.log.length = 0;
    answer(200, RULES);
    archive.route('parish.example', /^\/robots\.txt$/, (_, response) =>
      response.writeHead(302, { location }).end(),
    );
    await book.check(SECRET);
    return archive.log.slice(1).map(({ host }) => host);
  };
  for (const closed of ['www.mza.cz/actapublica/', 'tired.example/robots.txt', 'kept.example/robots.txt'])
    expect(await hostsAfter(`http://${closed}`), closed).toEqual([]);
  expect(await hostsAfter('http://www.mza.cz/robots.txt')).toEqual(['www.mza.cz']);
});

test('a browser-only site may keep its robots.txt under another name', async () => {
  const book = online();
  book.give('mza.cz', 'browser');
  answer(302, '', { location: '/robots.php' });
  archive.route(null, /^\/robots\.php$/, (_, response) => response.end('User-agent: *\nDisallow: /search'));
  expect(await book.check('http://www.mza.cz/search', 'browser')).toBe('robots-path');
});

test('a manual or forbidden site is not asked for it', async () => {
  const book = online();
  for (const host of ['digi.ceskearchivy.cz', 'digi.archives.cz', 'familysearch.org']) {
    for (const way of ['fetch', 'browser']) await book.check(`http://${host}/`, way);
  }
  expect(archive.log).toEqual([]);
});

test('on a listed browser-only site a failure changes nothing', async () => {
  const book = online();
  book.give('mza.cz', 'browser');
  answer(503, '', { 'retry-after': '600' });
  expect(await book.check('http://www.mza.cz/actapublica/', 'browser')).toBe('ok');
  expect(archive.log).toHaveLength(1);
});

test('a file without end is cut, and an HTML page in its place has no rules', async () => {
  archive.route(null, /^\/robots\.txt$/, (_, response) =>
    response.write(`${RULES}\n`.padEnd(2_000_000, '#\n')),
  );
  expect(await online().check(SECRET)).toBe('robots-path');
  answer(200, '<!doctype html><h1>Welcome</h1>');
  expect(await online().check(SECRET)).toBe('ok');
});

test('offline, nothing is fetched', async () => {
  const book = online();
  book.requester.env.STROM_OFFLINE = '1';
  expect([await book.check(SECRET), archive.log.length]).toEqual(['ok', 0]);
});
