import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { pageMethods } from '../../native-host/entries/browser/page-methods.ts';
import { bookSlot } from '../../native-host/store/ledger.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { logRefusal, logRequest, requestsLogged } from '../rig/past-activity.ts';
import { testClock } from '../rig/test-clock.ts';

const SITE = 'mza.cz';
let home, clock, machine, handlers;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'strom-'));
  clock = testClock();
  machine = new Machine(home, clock);
  handlers = pageMethods({ machine, env: { STROM_OFFLINE: '1' }, changed: async () => {} });
});

afterEach(() => {
  machine.db.close();
  rmSync(home, { recursive: true });
});

function allPages(method, params, betweenPages = () => {}) {
  const from = (place) => handlers[method]({ ...params, before: place, after: place });
  const pages = [from(null)];
  while (pages.at(-1).next) {
    betweenPages();
    pages.push(from(pages.at(-1).next));
  }
  return pages;
}

const listed = (pages) =>
  pages.flatMap(({ days }) => days.flatMap(({ groups, refusals }) => [...groups, ...refusals]));
const urlsOf = (entries) => entries.map(({ url }) => url);

function logMany(count) {
  const urls = Array.from({ length: count }, (_, index) => `https://${SITE}/${index}`);
  machine.db.transaction(() =>
    urls.forEach((url, index) => (index % 3 ? logRequest(machine, url) : logRefusal(machine, url, 'busy'))),
  );
  logRequest(machine, 'https://example.org/');
  return urls;
}

it('gives every entry once, also those of one millisecond and while new ones arrive', () => {
  const urls = logMany(450);
  const pages = allPages('activity.list', { site: SITE }, () => {
    clock.advance(1000);
    logRequest(machine, `https://${SITE}/later`);
  });
  expect(pages.length).toBeGreaterThan(1);
  expect(urlsOf(listed(pages)).sort()).toEqual(urls.sort());
});

it('exports every request and refusal once', () => {
  const urls = logMany(2300);
  const pages = allPages('activity.export', { site: SITE });
  expect(pages.length).toBeGreaterThan(2);
  expect(urlsOf(pages.flatMap(({ entries }) => entries)).sort()).toEqual(urls.sort());
});

it("unfolds a page into its requests, in their order, and leaves out another site's", () => {
  const { partOf, url } = logRequest(machine, `https://${SITE}/book`);
  const tiles = Array.from({ length: 300 }, (_, tile) => `https://${SITE}/tile/${tile}`);
  for (const tile of tiles) logRequest(machine, tile, { partOf, status: tile.endsWith('/7') ? 500 : 200 });
  logRequest(machine, 'https://example.org/font', { partOf });
  const [group, ...others] = listed(allPages('activity.list', { site: SITE }));
  expect([group, others]).toMatchObject([{ url, requests: 301, troubles: 1 }, []]);
  const pages = allPages('activity.requests', { group: group.id });
  expect(urlsOf(pages.flatMap(({ entries }) => entries))).toEqual([url, ...tiles]);
});

it("totals each day by the user's calendar, and parts a page's requests at midnight", () => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  onTestFinished(vi.unstubAllEnvs);
  const at = (time) => ({ wall: Date.parse(`2026-03-${time}+13:00`) });
  const { partOf } = logRequest(machine, `https://${SITE}/book`, at('14T23:59:59'));
  logRequest(machine, `https://${SITE}/tile`, { partOf, ...at('15T00:00:00') });
  for (let count = 0; count < 250; count++) logRequest(machine, `https://${SITE}/`, at('15T14:00:00'));
  logRequest(machine, `https://${SITE}/curl`, { evidence: 'unseen', ...at('15T23:59:59') });
  logRefusal(machine, `https://${SITE}/secret`, 'busy');
  machine.db.run('UPDATE refusals SET wall = ?', at('14T00:00:00').wall);
  const days = allPages('activity.list', { site: SITE }).flatMap((page) => page.days);
  expect(days.map(({ day, totals, groups }) => [day, totals, groups.length])).toEqual([
    ['2026-03-15', { sent: 251, unseen: 1, refusals: 0 }, 200],
    ['2026-03-15', { sent: 251, unseen: 1, refusals: 0 }, 52],
    ['2026-03-14', { sent: 1, unseen: 0, refusals: 1 }, 1],
  ]);
});

it('keeps a page of long addresses under the size at which the browser ends the host', () => {
  const url = `https://${SITE}/${'ř€'.repeat(2000)}`;
  machine.db.transaction(() => {
    for (let count = 0; count < 100; count++) {
      logRefusal(machine, url, 'busy');
      logRequest(machine, url);
    }
  });
  const [shown, exported] = ['list', 'export'].map((name) => allPages(`activity.${name}`, { site: SITE }));
  expect(listed(shown)).toHaveLength(200);
  expect(exported.flatMap(({ entries }) => entries)).toHaveLength(200);
  for (const page of [...shown, ...exported])
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(1_000_000);
});

it('names and counts the sites, the latest first, and takes no slot for a request', () => {
  logRequest(machine, 'https://example.org/');
  logRequest(machine, 'https://example.org/curl', { evidence: 'unseen' });
  clock.advance(1000);
  logRefusal(machine, `https://${SITE}/a`, 'needs-permission');
  bookSlot(
    machine,
    { site: SITE, way: 'browser', url: `https://${SITE}/b` },
    { state: 'ticket', kind: 'page' },
  );
  expect(handlers['activity.sites']({})).toEqual([
    { site: SITE, name: expect.stringContaining('Acta Publica'), sent: 0, unseen: 0, refusals: 1 },
    { site: 'example.org', name: null, sent: 1, unseen: 1, refusals: 0 },
  ]);
});

it('reads every view by an index, and sorts no whole table', () => {
  const { partOf } = logRequest(machine, `https://${SITE}/book`);
  const asked = vi.spyOn(machine.db, 'all');
  const [{ id: group }] = listed(allPages('activity.list', { site: SITE }));
  handlers['activity.sites']({});
  allPages('activity.requests', { group });
  allPages('activity.export', { site: SITE });
  requestsLogged(machine);
  logRequest(machine, `https://${SITE}/tile`, { partOf });
  const queries = asked.mock.calls.filter(([sql]) => /FROM (?:requests|request_groups|refusals)/.test(sql));
  asked.mockRestore();
  const steps = queries.flatMap(([sql, ...values]) => machine.db.all(`EXPLAIN QUERY PLAN ${sql}`, ...values));
  expect(queries.length).toBeGreaterThan(6);
  expect(steps.filter(({ detail }) => /^SCAN|TEMP B-TREE FOR (?:ORDER|GROUP)/.test(detail))).toEqual([]);
});

it('refuses a way that is not on offer, whatever the page sends', async () => {
  const permission = { way: 'slow', detail: 'readable' };
  await expect(handlers['site.permit']({ host: SITE, permission })).rejects.toMatchObject({
    code: 'browser-only',
  });
  expect((await handlers['site.card']({ url: SITE })).permission).toBeNull();
});
