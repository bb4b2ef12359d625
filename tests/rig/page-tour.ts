import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sendPage } from '../practice/archive.ts';
import { scan } from '../practice/scans.ts';
import { breakHost, browseTo, closePage, findPage, openPage, openPopup, readable } from './pages.ts';
import { logRefusal, logRequest } from './past-activity.ts';
import { resize } from './research-page.ts';
import { until } from './until.ts';

const MINUTE_MS = 60_000;

/** An invented research. `dress` is put on every text that an agent could have written. */
/** A robots.txt yesterday, and today a page with its parts and a tiled save. */
function logVisit(machine, book) {
  const at = (path) => `https://www.mza.cz${path}`;
  const robots = { way: 'fetch', cause: 'robots', partOf: { kind: 'robots' } };
  logRequest(machine, at('/robots.txt'), { agoMs: 1500 * MINUTE_MS, ...robots });
  const { partOf } = logRequest(machine, book, { agoMs: 3 * MINUTE_MS });
  logRequest(machine, at('/actapublica/viewer.js'), { agoMs: 3 * MINUTE_MS, partOf });
  logRequest(machine, at('/favicon.ico'), { agoMs: 3 * MINUTE_MS, partOf, status: 404 });
  logRequest(machine, at('/actapublica/scans/112.dzi'), { agoMs: 2.5 * MINUTE_MS, partOf, cause: 'click' });
  const save = { cause: 'save', partOf: { key: 'save', kind: 'save', url: book, images: 'B0002:112' } };
  for (let tile = 0; tile < 12; tile++)
    logRequest(machine, at(`/actapublica/scans/112_files/12/${tile}_0.jpg`), {
      agoMs: 2 * MINUTE_MS,
      ...save,
    });
}

async function fillResearch({ computer, machine }, dress) {
  await computer.startResearch('Novák');
  const book = 'https://www.mza.cz/actapublica/matrika/detail/1234';
  for (const command of [
    ['repo', 'add', dress('Parish archive of Lhota'), '--url', 'https://archive.example/'],
    [
      'recordset',
      'add',
      dress('Třeboň, baptisms 1820–1845'),
      '--url',
      'https://digi.ceskearchivy.cz/book/17',
    ],
    ['recordset', 'add', dress('Telč, marriages 1784–1830'), '--url', book],
    ['task', 'add', dress('Find the baptism of Jan Novák, about 1832'), '--where', 'B1'],
    ['task', 'add', dress('Find the marriage of his parents'), '--where', 'B2'],
    ['task', 'add', dress('Ask Aunt Marie where her grandfather was born')],
    ['task', 'wait', 'T1', '--images', 'B1:40-42'],
    ['task', 'wait', 'T2', '--images', 'B2:112'],
    ['task', 'wait', 'T3', '--kind', 'family', '--on', dress('The name of the village')],
  ])
    await computer.ok(...command);
  const image = join(computer.dir, '40.jpg');
  writeFileSync(image, await scan(40).jpeg());
  await computer.ok('media', 'add', image, '--recordset', 'B1');

  logVisit(machine, book);
  logRefusal(machine, dress('https://www.mza.cz/scitacioperaty/digisada/search'), 'forbidden-path');
}

async function popups(stage, show) {
  const { agent, archive } = stage;
  const over = async (url) => openPopup(stage, await browseTo(stage, url));
  await show('popup-nothing', await over('https://example.org/'), '.empty');
  await show('popup-manual', await over('https://digi.ceskearchivy.cz/'), '[data-tier]');
  const popup = await over('https://archive.example/');
  await show('popup-unknown', popup, '[data-tier]');
  await popup.click('button.primary');
  await show('popup-choosing', popup, '[name="way"]');

  await stage.permit('mza.cz');
  await show(
    'popup',
    await openPopup(stage, await agent.open('https://www.mza.cz/actapublica/')),
    '[data-way]',
  );
  archive.route('polona.pl', /^\/$/, (_, response) => sendPage(response, 'Later', { status: 429 }));
  await show('popup-resting', await openPopup(stage, await agent.open('https://polona.pl/')), '.notice');
  archive.route('ndk.cz', /^\/$/, (_, response) => sendPage(response, '<altcha-widget>?</altcha-widget>'));
  await show('popup-check', await openPopup(stage, await agent.open('https://ndk.cz/')), '[data-tier]');
}

/** What the agent's tab shows in place of a page that is refused or held. */
async function notices(stage, show, dress) {
  const { agent } = stage;
  const titled = (title) => stage.page((target) => target.title === `strom-guard: ${title}`).then(readable);
  const tab = await agent.open(dress('https://www.mza.cz/scitacioperaty/digisada/search'));
  await show('refusal', await titled('Not opened'), '#advice');
  await stage.computer.ok('archives', 'add', 'slow.example', '--pace', '28');
  await agent.open('https://slow.example/first', tab);
  await agent.navigate(tab, 'https://slow.example/second');
  await show('holding', await titled('Waiting for its turn'), '#advice');
  await agent.close(tab);
}

async function questions(stage, show) {
  for (const [name, ...command] of [
    ['consent', 'archive', 'portafontium.eu', '--way', 'browser'],
    ['consent-unknown', 'archive', 'archive.example', '--way', 'browser'],
    ['consent-change', 'host', 'mza.cz', '--pace', '5', '--per-hour', '200'],
  ]) {
    const asking = stage.computer.agent('allow', ...command);
    const window = await findPage(stage, 'consent');
    // The stage starts Chromium with one size for all windows.
    await resize(window, 620, command[0] === 'archive' ? 770 : 370);
    await show(name, window, '[data-answer="yes"]:enabled');
    await closePage(stage, window);
    await asking;
  }
}

async function stopped(stage, show, showTab) {
  const tabId = await stage.agent.open('https://www.mza.cz/actapublica/');
  await (await openPopup(stage, tabId)).click('.stop-bar button');
  await showTab('stopped-panel', 'waiting', '[data-stop="stopped"]', 360);
  const popup = await openPopup(stage, tabId);
  await popup.waitFor('[data-way]');
  await show('stopped', popup, '[data-stop="stopped"]');
  await popup.click('.stop-bar button');
  await popup.waitFor('[data-stop="free"]');
}

async function brokenLinks(stage, show, links) {
  for (const how of links) {
    const mend = breakHost(stage, how);
    const popup = await openPopup(stage, await browseTo(stage, 'https://example.org/'));
    await show(`link-${how}`, popup, `[data-link="${how}"]`);
    mend();
    await until(async () => !(await popup.has('[data-link]')), 'the link to come back');
  }
}

/** Brings every page into its main states with the real host, and calls `visit(name, page)` on each. */
export async function tourPages(stage, visit, { dress = (text) => text, links = ['missing'] } = {}) {
  async function show(name, page, ready) {
    await page.waitFor(ready);
    await until(async () => !(await page.has('.loading')), `${name} to load`);
    await visit(name, page);
  }
  async function showTab(name, file, ready, width = 960, unfold = undefined) {
    const page = await openPage(stage, file);
    await resize(page, width, 600);
    if (unfold) await page.waitFor(unfold).then(() => page.click(unfold));
    await show(name, Object.assign(page, { scrolls: true }), ready);
    await closePage(stage, page);
  }

  await showTab('welcome', 'welcome', '.done');
  await showTab('waiting-empty', 'waiting', '.empty');
  await showTab('activity-empty', 'activity', '.empty');
  await fillResearch(stage, dress);
  await showTab('waiting', 'waiting', 'main img');
  await showTab('waiting-panel', 'waiting', 'main img', 360);
  await showTab('activity', 'activity', '.requests', 960, '[data-kind="page"] summary');
  await questions(stage, show);
  await popups(stage, show);
  await notices(stage, show, dress);
  await showTab('options', 'options', '[data-tier]');
  await stopped(stage, show, showTab);
  await brokenLinks(stage, show, links);
}

export const SCHEMES = ['light', 'dark'];

export function useScheme(page, value) {
  return page.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
}
