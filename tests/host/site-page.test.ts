import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { pageMethods } from '../../native-host/entries/browser/page-methods.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { logRefusal, logRequest } from '../rig/past-activity.ts';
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

function allPages(betweenPages = () => {}) {
  const pages = [handlers['activity.list']({ site: SITE, before: null })];
  while (pages.at(-1).next) {
    betweenPages();
    pages.push(handlers['activity.list']({ site: SITE, before: pages.at(-1).next }));
  }
  return pages;
}

it('gives every entry once, also those of one millisecond and while new ones arrive', () => {
  const urls = Array.from({ length: 450 }, (_, index) => `https://${SITE}/${index}`);
  machine.db.transaction(() =>
    urls.forEach((url, index) => (index % 3 ? logRequest(machine, url) : logRefusal(machine, url, 'busy'))),
  );
  logRequest(machine, 'https://example.org/');
  const pages = allPages(() => {
    clock.advance(1000);
    logRequest(machine, `https://${SITE}/later`);
  });
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap((page) => page.entries.map((entry) => entry.url)).sort()).toEqual(urls.sort());
});

it('keeps a page of long addresses under the size at which the browser ends the host', () => {
  machine.db.transaction(() => {
    for (let count = 0; count < 200; count++)
      logRefusal(machine, `https://${SITE}/${'ř€'.repeat(2000)}`, 'busy');
  });
  const pages = allPages();
  expect(pages.flatMap((page) => page.entries)).toHaveLength(200);
  for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(1_000_000);
});

it('names and counts the sites, the latest first, and leaves out requests that have not left', () => {
  logRequest(machine, 'https://example.org/');
  clock.advance(1000);
  logRefusal(machine, `https://${SITE}/a`, 'needs-permission');
  logRequest(machine, `https://${SITE}/b`, { state: 'reserved' });
  expect(handlers['activity.sites']({})).toEqual([
    { site: SITE, name: expect.stringContaining('Acta Publica'), requests: 0, refusals: 1 },
    { site: 'example.org', name: null, requests: 1, refusals: 0 },
  ]);
});

it('refuses a way that is not on offer, whatever the page sends', async () => {
  const permission = { way: 'slow', detail: 'readable' };
  await expect(handlers['site.permit']({ host: SITE, permission })).rejects.toMatchObject({
    code: 'browser-only',
  });
  expect((await handlers['site.card']({ url: SITE })).permission).toBeNull();
});
