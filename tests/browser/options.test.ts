import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ownArchiveAt } from '../../native-host/store/archive-list.ts';
import { permissionOf } from '../../native-host/store/permissions.ts';
import { paceSettingsOf } from '../../native-host/store/site-limits.ts';
import { readSetting } from '../../native-host/store/settings.ts';
import { GOOD_KEY, serveSearchServices } from '../practice/search-services.ts';
import { allFindings } from '../rig/axe.ts';
import { openPage } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';

let stage, page;
beforeAll(async () => {
  stage = await startStage();
  serveSearchServices(stage.archive);
  await stage.computer.startResearch('Novák <b>');
  page = await openPage(stage, 'options');
  await page.waitFor('#web form');
});
afterAll(() => stage?.close());

async function type(selector, text) {
  await page.waitFor(selector);
  await page.evaluate((wanted) => {
    document.querySelector(wanted).focus();
    document.querySelector(wanted).select();
  }, selector);
  await page.send('Input.insertText', { text });
}
async function choose(selector, value) {
  await until(() =>
    page.evaluate((wanted) => document.querySelector(wanted) !== null, `${selector} [value="${value}"]`),
  );
  await page.evaluate(
    (wanted, chosen) =>
      Object.assign(document.querySelector(wanted), { value: chosen }).dispatchEvent(new Event('change')),
    selector,
    value,
  );
}
async function save(within, outcome = '.saved') {
  await page.click(`${within} [type=submit]`);
  await page.waitFor(`${within} ${outcome}`);
}
const web = () => stage.computer.ok('web', 'config');

test('an archive is found without its accents, and given a permission and a pace', async () => {
  await type('[name=archive]', 'moravsky zemsky');
  const row = '[data-host="mza.cz"]';
  await page.waitFor(row);
  await page.click(`${row} summary`);
  await page.push('Give permission…');
  await page.push('Give permission');
  await until(() => permissionOf(stage.machine, 'mza.cz')?.way === 'browser');

  await page.waitFor(`${row} [data-way]`);
  await page.click(`${row} details details summary`);
  await type(`${row} [name=seconds]`, '12,5');
  await page.click(`${row} summary`);
  await page.click(`${row} summary`);
  await save(row);
  expect(paceSettingsOf(stage.machine, 'mza.cz').site.seconds).toBe(12.5);
});

test('a research with a browser-only archive says what the agent lacks, and offers the permission', async () => {
  await stage.computer.ok('repo', 'add', 'Szukaj', '--url', 'https://www.szukajwarchiwach.gov.pl');
  await page.shows('is missing for szukajwarchiwach.gov.pl');
  await page.click('#browser button');
  await page.waitFor('dialog .primary');
  await page.click('dialog .primary');
  await page.shows('The agent saves scans from szukajwarchiwach.gov.pl itself');
  expect(permissionOf(stage.machine, 'szukajwarchiwach.gov.pl').way).toBe('browser');
});

test('an own archive is added, changed and deleted', async () => {
  const stored = () => ownArchiveAt(stage.machine, 'town.example');
  await page.click('#new-archive summary');
  await type('#new-archive [name="own.host"]', 'https://Town.example/books');
  await type('#new-archive [name="own.forbiddenPaths"]', 'census');
  await save('#new-archive', '[aria-invalid=true]');
  expect(stored()).toBeUndefined();
  await type('#new-archive [name="own.forbiddenPaths"]', '/census/');
  await save('#new-archive');
  expect(stored()).toEqual({
    host: 'town.example',
    name: 'town.example',
    archive: 'town-example',
    forbiddenPaths: ['/census/'],
  });

  const row = '[data-own="town.example"]';
  await page.waitFor(row);
  await page.click(`${row} summary`);
  await choose(`${row} [name="own.tier"]`, 'manual');
  await type(`${row} [name="own.seconds"]`, '15');
  await save(row);
  expect(stored()).toMatchObject({ tier: 'manual', pace: { seconds: 15 }, forbiddenPaths: ['/census/'] });
  await page.click(`${row} .danger`);
  await page.waitFor('dialog .primary');
  await page.click('dialog .primary');
  await until(() => stored() === undefined);
});

test('a mistake in one setting saves none, and takes the keyboard there', async () => {
  await type('[name="archive.pace"]', '20');
  await type('[name="archive.perHour"]', 'many');
  await save('#pace', '[aria-invalid=true]');
  await until(() => page.evaluate(() => document.activeElement.name === 'archive.perHour'));
  expect(readSetting(stage.machine, 'archive.pace')).toBe(10);
  await type('[name="archive.perHour"]', '60');
  await save('#pace');
  await page.click('#advanced summary');
  await page.click('[name="agent.browser"]');
  await save('#advanced');
  expect(
    ['archive.pace', 'archive.perHour', 'agent.browser'].map((key) => readSetting(stage.machine, key)),
  ).toEqual([20, 60, 'always']);
});

test('each bad line of the list is named, and a good list holds for the agent at once', async () => {
  await page.click('[name=sites][value=list]');
  await type('[name=list]', 'blog.example\nhttps://a.example\n\nb.example:8080\nnas.local');
  await page.shows('Line 2, “https://a.example”: Leave out https://');
  await page.shows('Line 4, “b.example:8080”: Leave out the colon');
  await page.click('.folders summary');
  await page.push('Add a folder');
  await type('[name=folder]', 'papers');
  await page.push('Add a connection');
  await save('#web', '.mistakes');
  expect((await web()).sites).toBe('all');
  expect(await allFindings(page)).toEqual([]);

  await type('[name=list]', 'Blog.example\n*.example.org\n');
  await save('#web', '[role=alert]');
  await page.shows('whole path, starting with');
  await type('[name=folder]', join(stage.computer.dir, 'papers'));
  await save('#web');
  expect((await stage.computer.agent('web', 'fetch', 'other.example')).json.code).toBe('not-on-allow-list');
  expect((await stage.computer.agent('web', 'fetch', 'blog.example', '--to', '../papers')).code).toBe(0);
});

test('a key goes in, works, survives a change of language, and never comes back', async () => {
  await choose('[name=provider]', 'staan');
  await type('[name=key]', ` ${GOOD_KEY} `);
  await save('#connections', '[data-connection=staan]');
  await choose('[name=connection]', 'staan');
  await save('#web');

  await page.click('[data-connection=staan] button');
  await choose('[name=locale]', 'de-de');
  expect(await page.evaluate(() => document.querySelector('[name=key]').value)).toBe('');
  await page.click('#connections [type=submit]');
  await page.shows('Staan, German (Germany)');
  expect((await stage.computer.agent('web', 'search', 'Anna')).json.results).toHaveLength(3);
  expect(stage.archive.log.at(-1).path).toContain('market=de-de');
  expect(await page.evaluate('document.documentElement.outerHTML')).not.toContain(GOOD_KEY);
});

test('what was changed elsewhere meanwhile is shown, not written over', async () => {
  await page.click('[name=askSearch]');
  await stage.computer.agent('web', 'config', '--fetch', 'off');
  await save('#web', '[role=alert]');
  await until(() => page.evaluate(() => !document.querySelector('[name=fetch]').checked));
  expect(await web()).toMatchObject({ fetch: false, askSearch: false });
});

test('removal is confirmed and keeps the connection; deleting that takes its key', async () => {
  await page.push('Remove web access…');
  await page.shows('Remove the web access of “Novák <b>”?');
  await page.click('dialog button');
  expect((await web()).connection).toBe('staan');
  await page.push('Remove web access…');
  await page.waitFor('dialog');
  await page.click('dialog .primary');
  await until(async () => (await web()).connection === null);
  expect(await web()).toMatchObject({ fetch: false, search: false, sites: [] });

  const keys = () => readFileSync(join(stage.computer.home, 'search-connections.json'), 'utf8');
  expect(keys()).toContain(GOOD_KEY);
  await page.push('Delete…');
  await page.waitFor('dialog');
  await page.push('Delete');
  await until(() => !keys().includes(GOOD_KEY));
});
