import { afterAll, beforeAll, expect, it } from 'vitest';
import { seriousFindings } from '../rig/axe.ts';
import { tourPages } from '../rig/page-tour.ts';
import { openPage } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';

const MARKUP = '<img src=https://markup.example/ id=smuggled>';

const findings = [];
const showingMarkup = [];
const runningMarkup = [];
const tooWide = [];
let stage;

async function inspect(name, page) {
  findings.push(...(await seriousFindings(page)).map((each) => `${name}, ${each}`));
  if ((await page.text()).includes(MARKUP)) showingMarkup.push(name);
  if (await page.evaluate(() => document.getElementById('smuggled') !== null)) runningMarkup.push(name);
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) tooWide.push(name);
}

beforeAll(async () => {
  // German has the longest words.
  stage = await startStage({ flags: ['--accept-lang=de'] });
  await tourPages(stage, inspect, { dress: (text) => `${text} ${MARKUP} ${'W'.repeat(90)}` });
}, 240_000);
afterAll(() => stage?.close());

it('has no serious axe-core finding on any page, light or dark', () => {
  expect(findings).toEqual([]);
});

it('would find a button without a name', async () => {
  const page = await openPage(stage, 'welcome');
  await page.waitFor('main');
  await page.evaluate(() => void document.querySelector('main').append(document.createElement('button')));
  expect((await seriousFindings(page)).join()).toContain('button-name');
});

it('shows markup in names, titles and addresses as text', () => {
  expect(showingMarkup).toEqual(
    expect.arrayContaining(['waiting', 'activity', 'consent-unknown', 'popup-unknown', 'popup']),
  );
  expect(runningMarkup).toEqual([]);
  expect(stage.archive.requests('markup.example')).toEqual([]);
});

it('keeps every page within its width, however long a word', () => {
  expect(tooWide).toEqual([]);
});
