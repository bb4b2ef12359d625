import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { removeWebAccess, webSettingsOf } from '../../../native-host/web/access.ts';
import { listConnections, storeConnection } from '../../../native-host/web/search-connections.ts';
import { startArchive } from '../../practice/archive.ts';
import { codeOf, PUBLIC_IP, redirectTo, webDesk } from '../../rig/web-desk.ts';

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

const BRAVE = { id: 'brave', provider: 'brave', language: 'en', region: 'us' };

describe('switches and the allow-list', () => {
  test('a new research has both on, all sites and no asking', async () => {
    const desk = webDesk(archive);
    expect(webSettingsOf(desk.research)).toEqual({
      fetch: true,
      search: true,
      sites: 'all',
      askFetch: false,
      askSearch: false,
      connection: null,
      folders: [],
    });
    await desk.fetch('any.example/page');
    expect([desk.reached('any.example'), desk.asked]).toEqual([['/page'], []]);
  });

  test('fetch goes off with search on, and stays on with search off', async () => {
    const desk = webDesk(archive);
    await desk.agentSets({ fetch: false });
    expect(desk.research.web.search).toBe(true);
    expect(await codeOf(desk.fetch('any.example/'))).toBe('web-off');
    expect(archive.log).toEqual([]);
    await desk.humanSets({ fetch: true, search: false });
    expect(await codeOf(desk.fetch('any.example/'))).toBe('done');
  });

  test('a host is that host alone, a wildcard its subdomains, and an empty list nothing', async () => {
    const desk = webDesk(archive);
    await desk.agentSets({ sites: ['example.com', '*.example.org'] });
    const open = ['example.com', 'a.example.org', 'a.b.example.org'];
    const shut = ['www.example.com', 'example.org', 'badexample.org', 'example.com.other.example'];
    for (const host of open) expect(await codeOf(desk.fetch(host))).toBe('done');
    for (const host of shut) expect(await codeOf(desk.fetch(host))).toBe('not-on-allow-list');
    expect(new Set(archive.log.map((entry) => entry.host))).toEqual(new Set(open));
    await desk.agentSets({ sites: [] });
    expect(await codeOf(desk.fetch('example.com'))).toBe('not-on-allow-list');
  });

  test.each(['https://example.com', 'example.com/a', 'example.com:80', 'a.*.com'])(
    '%s changes nothing',
    async (line) => {
      const desk = webDesk(archive);
      await expect(desk.humanSets({ search: false, sites: ['good.example', line] })).rejects.toThrow(line);
      expect(desk.research.web).toMatchObject({ sites: 'all', search: true });
    },
  );

  test("an archive's rules hold on top of the list", async () => {
    const desk = webDesk(archive);
    await desk.humanSets({ sites: ['www.familysearch.org'] });
    expect(await codeOf(desk.fetch('www.familysearch.org/search'))).toBe('forbidden');
    expect(archive.log).toEqual([]);
  });

  test('asking comes before any request, and again for another host', async () => {
    const desk = webDesk(archive);
    archive.route('ask.example', /^\/one$/, redirectTo('/two'));
    archive.route('ask.example', /^\/two$/, redirectTo('https://other.example/three'));
    await desk.agentSets({ askFetch: true });
    expect(await codeOf(desk.fetch('ask.example/one'))).toBe('declined');
    expect(archive.log).toEqual([]);
    desk.agrees = true;
    await desk.fetch('ask.example/one');
    expect(desk.asked.slice(1).map(({ value }) => value)).toEqual([
      'https://ask.example/one',
      'https://other.example/three',
    ]);
  });

  test('anyone tightens, and only the human widens', async () => {
    const desk = webDesk(archive);
    storeConnection(desk.machine, BRAVE, 'key', false);
    await desk.agentSets({
      fetch: false,
      search: false,
      askFetch: true,
      askSearch: true,
      sites: ['*.example.org'],
    });
    await desk.agentSets({ sites: ['a.example.org'] });
    expect(desk.asked).toEqual([]);
    const before = desk.research.web;
    const wishes = [
      { fetch: true },
      { search: true },
      { askFetch: false },
      { askSearch: false },
      { sites: 'all' },
      { sites: ['b.example.org'] },
      { connection: 'brave' },
    ];
    for (const wish of wishes) expect(await codeOf(desk.agentSets(wish))).toBe('declined');
    expect(desk.research.web).toEqual(before);
    expect(desk.asked.map(({ value }) => value)).toContain('--sites b.example.org');
  });

  test('what changed while the human was asked is not written over', async () => {
    const desk = webDesk(archive);
    await desk.agentSets({ search: false });
    desk.confirm = () => desk.humanSets({ fetch: false });
    expect(await codeOf(desk.agentSets({ search: true }))).toBe('web-changed');
    expect(desk.research.web).toMatchObject({ fetch: false, search: false });
  });

  test('removal, once confirmed, drops list and selection and keeps the connection', async () => {
    const desk = webDesk(archive);
    storeConnection(desk.machine, BRAVE, 'key', false);
    await desk.humanSets({ sites: ['example.com'], connection: 'brave' });
    expect(await codeOf(removeWebAccess(desk.caller()))).toBe('declined');
    expect(desk.research.web.connection).toBe('brave');
    desk.agrees = true;
    await removeWebAccess(desk.caller());
    expect(desk.research.web).toMatchObject({ fetch: false, search: false, sites: [], connection: null });
    expect(listConnections(desk.machine)).toEqual([BRAVE]);
  });
});

describe('public addresses only', () => {
  test('no spelling of an internal address is dialled', async () => {
    const desk = webDesk(archive);
    const hosts =
      `127.0.0.1 10.0.0.7 192.168.1.20 172.16.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 167772167 0x0a000007
      012.0.0.7 10.7 0xa.0.0.7 [::1] [::] [fe80::1] [fd00::7] [::ffff:10.0.0.7] [::ffff:a00:7] [::10.0.0.7] [64:ff9b::a00:7]
      [2002:a00:7::] localhost app.localhost printer.local intranet public.example@10.0.0.7`.split(/\s+/);
    for (const host of hosts)
      expect([host, await codeOf(desk.fetch(`http://${host}/`))]).toEqual([host, 'private-address']);
    expect(desk.dialled).toEqual([]);
    await desk.fetch(`http://${PUBLIC_IP}/`);
    expect(desk.dialled).toContain(PUBLIC_IP);
  });

  test.each([
    ['all', ['10.0.0.7']],
    ['all', ['fd00::7']],
    ['all', ['::ffff:10.0.0.7']],
    ['all', [PUBLIC_IP, '192.168.1.20']],
    [['*.example.com'], ['10.0.0.7']],
  ])('with sites %j, a name that resolves to %j is refused', async (sites, addresses) => {
    const desk = webDesk(archive);
    await desk.humanSets({ sites });
    desk.names['wiki.example.com'] = addresses;
    expect(await codeOf(desk.fetch('wiki.example.com'))).toBe('private-address');
    expect(desk.dialled).toEqual([]);
  });

  test('a name that changes its answer is dialled only where it was checked', async () => {
    // It is looked up at the outset, for robots.txt, and for the page.
    for (const publicAnswers of [1, 2, 3]) {
      const desk = webDesk(archive);
      let asked = 0;
      desk.names['shifty.example'] = () => (++asked <= publicAnswers ? [PUBLIC_IP] : ['10.0.0.7']);
      expect(await codeOf(desk.fetch('shifty.example'))).toBe(
        ['browser-only', 'private-address', 'done'][publicAnswers - 1],
      );
      expect(desk.dialled).toEqual(Array(publicAnswers - 1).fill(PUBLIC_IP));
    }
  });

  test('an internal service needs its exact name or IPv4 address, from the human', async () => {
    const desk = webDesk(archive);
    desk.names['wiki.example.com'] = ['10.0.0.7'];
    expect(await codeOf(desk.agentSets({ sites: ['192.168.1.20'] }))).toBe('declined');
    await desk.agentSets({ sites: ['wiki.example.com'] });
    expect(await codeOf(desk.fetch('wiki.example.com'))).toBe('private-address');
    expect(desk.dialled).toEqual([]);

    await desk.humanSets({ sites: ['wiki.example.com', '192.168.1.20'] });
    await desk.fetch('wiki.example.com');
    await desk.fetch('http://192.168.1.20:8080/');
    expect(new Set(desk.dialled)).toEqual(new Set(['10.0.0.7', '192.168.1.20']));
  });

  test('a redirect passes the same checks, and another internal host needs its own line', async () => {
    const desk = webDesk(archive);
    desk.names = { 'wiki.example.com': ['10.0.0.7'], 'files.example.com': ['10.0.0.8'] };
    await desk.humanSets({ sites: ['wiki.example.com', '*.example.com'] });
    const cases = {
      'https://files.example.com/': 'private-address',
      'http://10.0.0.8/': 'not-on-allow-list',
      'https://off.example/': 'not-on-allow-list',
      'ftp://wiki.example.com/': 'bad-address',
    };
    for (const [target, code] of Object.entries(cases)) {
      archive.route('wiki.example.com', /^\/go$/, redirectTo(target));
      expect(await codeOf(desk.fetch('wiki.example.com/go'))).toBe(code);
    }
    expect(new Set(desk.dialled)).toEqual(new Set(['10.0.0.7']));
  });
});

describe('target folders', () => {
  test('a configured folder is written, asked about or refused, as the human set it', async () => {
    const desk = webDesk(archive);
    const [free, asks, shut] = ['free', 'asks', 'free/shut'].map((name) => join(desk.dir, name));
    await desk.humanSets({
      folders: [
        { path: free, mode: 'write' },
        { path: asks, mode: 'confirm' },
        { path: shut, mode: 'read-only' },
      ],
    });
    expect(await codeOf(desk.fetch('a.example/p', join(shut, 'below')))).toBe('folder-read-only');
    expect(await codeOf(desk.fetch('a.example/p', asks))).toBe('declined');
    expect([archive.log, existsSync(asks), existsSync(shut)]).toEqual([[], false, false]);

    expect((await desk.fetch('a.example/p', free)).path).toBe(join(free, 'a.example/p'));
    desk.agrees = true;
    expect((await desk.fetch('a.example/p', asks)).path).toBe(join(asks, 'a.example/p'));
    expect(desk.asked).toHaveLength(2);
  });

  test('an address cannot name its way into a read-only folder', async () => {
    const desk = webDesk(archive);
    await desk.agentSets({
      folders: [{ path: desk.research.path('web/a.example/kept'), mode: 'read-only' }],
    });
    expect(await codeOf(desk.fetch('a.example/kept/page'))).toBe('folder-read-only');
    mkdirSync(desk.research.path('web/a.example/kept'), { recursive: true });
    expect(await codeOf(desk.fetch('a.example/kept'))).toBe('folder-read-only');
    expect(desk.files()).toEqual([]);
  });

  test('any other folder outside the research takes the human, also through a link', async () => {
    const desk = webDesk(archive);
    mkdirSync(join(desk.dir, 'outside'));
    symlinkSync(join(desk.dir, 'outside'), desk.research.path('link'));
    for (const to of ['../outside', 'link/new', '.claude'])
      expect(await codeOf(desk.fetch('a.example/p', join(desk.research.dir, to)))).toBe('declined');
    for (const to of ['inbox', 'media/B0001'])
      expect(await codeOf(desk.fetch('a.example/p', desk.research.path(to)))).toBe('folder-read-only');
    expect(await codeOf(desk.fetch('a.example/p', desk.research.path('notes')))).toBe('done');
  });

  test('only the human adds a folder or lifts its protection', async () => {
    const desk = webDesk(archive);
    const path = join(desk.dir, 'papers');
    expect(await codeOf(desk.agentSets({ folders: [{ path, mode: 'write' }] }))).toBe('declined');
    await desk.agentSets({ folders: [{ path, mode: 'read-only' }] });
    const below = { path: join(path, 'below'), mode: 'confirm' };
    for (const folders of [[], [{ path, mode: 'confirm' }], [{ path, mode: 'read-only' }, below]])
      expect(await codeOf(desk.agentSets({ folders }))).toBe('declined');
    await desk.humanSets({ folders: [{ path, mode: 'write' }] });
    expect(await codeOf(desk.agentSets({ folders: [] }))).toBe('done');
  });
});
