import { afterAll, beforeAll, expect, it } from 'vitest';
import { sitesWithActivity } from '../../native-host/store/activity.ts';
import { permissionOf } from '../../native-host/store/permissions.ts';
import { restUntil } from '../../native-host/store/rests.ts';
import { sendPage } from '../practice/archive.ts';
import { badgeOf, browseTo, findPage, inWorker, isOpen, openPopup, overhearHost } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => {
  stage = await startStage({ settings: { 'archive.pace': 0.1 } });
  await stage.computer.startResearch();
  await until(() => isOpen(stage, 'welcome'), 'the first-run page');
});
afterAll(() => stage?.close());

const badgeShows = (tabId, badge) =>
  expect.poll(() => badgeOf(stage, tabId), { timeout: 20_000 }).toMatchObject(badge);

it.each([
  ['portal.nacr.cz', '✓', 'Allowed'],
  ['mza.cz', '!', 'Restricted'],
  ['anno.onb.ac.at', '?', 'Terms unknown'],
  ['digi.ceskearchivy.cz', 'M', 'By hand only'],
  ['www.familysearch.org', '✕', 'Forbidden'],
])('shows the tier of %s on the badge and in the popup', async (host, text, tier) => {
  const tabId = await browseTo(stage, `https://${host}/`);
  await badgeShows(tabId, { text, title: expect.stringContaining(tier) });
  const popup = await openPopup(stage, tabId);
  await popup.shows(tier);
  await popup.shows('Your tab');
  expect((await popup.text()).includes('Your permission'), 'a permission is on offer').toBe(
    !'M✕'.includes(text),
  );
});

it('quotes the terms that keep the agent out, with their link and the day they were read', async () => {
  const popup = await openPopup(stage, await browseTo(stage, 'https://digi.ceskearchivy.cz/'));
  await popup.shows('Snímky jsou poskytnuty pouze za účelem on-line prohlížení');
  await popup.waitFor('a[href="https://digi.ceskearchivy.cz/Uvod"]');
  expect(await popup.text()).toMatch(/Nov\w* 5, 2026|5 Nov\w* 2026/);
});

it("tells the host of the human's other sites only once the popup is opened, and never a path", async () => {
  const heard = await overhearHost(stage);
  const tabId = await browseTo(stage, 'https://bank.example/account');
  await badgeShows(await browseTo(stage, 'https://mza.cz/my-family'), { text: '!' });
  expect(heard()).toContain('mza.cz');
  expect(heard()).not.toContain('bank.example');

  await (await openPopup(stage, tabId)).shows('Nothing to do here');
  await badgeShows(tabId, { text: '', title: 'strom-guard' });
  await until(() => heard().includes('bank.example'));
  expect(heard()).not.toMatch(/account|my-family/);
  expect(sitesWithActivity(stage.machine)).toEqual([]);
});

it("does no badge work for the human's other sites, and keeps the badge right as a tab moves", async () => {
  const tabId = await browseTo(stage, 'https://mza.cz/');
  await badgeShows(tabId, { text: '!' });
  const worker = await stage.worker();
  await worker.evaluate(() => {
    const { setBadgeText } = chrome.action;
    globalThis.painted = [];
    chrome.action.setBadgeText = (badge) => (globalThis.painted.push(badge), setBadgeText(badge));
  });
  const other = await browseTo(stage, 'https://bank.example/');
  await worker.evaluate((id) => chrome.tabs.update(id, { url: 'https://bank.example/' }), tabId);
  await badgeShows(tabId, { text: '' });
  await worker.evaluate((id) => chrome.tabs.update(id, { url: 'https://www.familysearch.org/' }), tabId);
  await badgeShows(tabId, { text: '✕' });
  const painted = await worker.evaluate('globalThis.painted');
  expect(painted.filter((badge) => badge.tabId === other || badge.text === '')).toEqual([]);
  await worker.detach();

  await stage.computer.ok('repo', 'add', 'Lhota', '--url', 'https://lhota.example', '--automation', 'manual');
  await stage.permit('lhota.example', null);
  await badgeShows(await browseTo(stage, 'https://scans.lhota.example/'), { text: 'M' });
});

it('gives and revokes a permission, which opens and closes the archive to the agent', async () => {
  const { agent, archive, machine } = stage;
  const agentTab = await agent.open('https://mza.cz/book/1');
  expect(archive.requests('mza.cz', /book/)).toEqual([]);

  const popup = await openPopup(stage, await browseTo(stage, 'https://mza.cz/scitacioperaty/1'));
  await popup.shows('This page is closed to the agent');
  await popup.shows('Needs your permission\n');
  await popup.push('Give permission…');
  await popup.push('Give permission');
  await popup.shows('Revoke');
  expect(permissionOf(machine, 'mza.cz')).toEqual({ way: 'browser', detail: 'readable' });

  await agent.open('https://mza.cz/book/2', agentTab);
  expect(archive.requests('mza.cz', /book/)).toHaveLength(1);
  await popup.shows('1 of 120');

  await popup.push('Revoke');
  await popup.shows('Not given');
  await agent.open('https://mza.cz/book/3', agentTab);
  expect(archive.requests('mza.cz', /book/)).toHaveLength(1);
});

it('counts what waits on the badge of other tabs, and opens it in the side panel', async () => {
  const { computer } = stage;
  await computer.ok('task', 'add', 'Write to the parish');
  await computer.ok('task', 'wait', 'T1', '--kind', 'letter');
  await badgeShows(await browseTo(stage, 'https://mza.cz/'), { text: '!' });
  const tabId = await browseTo(stage, 'https://bank.example/');
  await badgeShows(tabId, { text: '1', title: expect.stringContaining('1 task waits for you') });

  const popup = await openPopup(stage, tabId);
  await popup.waitFor('nav .chip');
  await popup.push('Open What waits in the side panel');
  await (await findPage(stage, 'waiting')).shows('Write to the parish');
  expect(
    await inWorker(stage, () => chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] })),
  ).toHaveLength(1);
});

it('shows a rest, and lifts it', async () => {
  const { agent, archive, machine } = stage;
  archive.route('polona.pl', /^\/busy/, (_, response) => sendPage(response, 'Slow down', { status: 429 }));
  const popup = await openPopup(stage, await agent.open('https://polona.pl/busy'));
  await popup.shows('The agent pauses here for another 60 min');
  expect(await popup.evaluate('document.querySelector(".figures dd").innerText')).toMatch(/in (59|60) min/i);
  await popup.push('Let the agent try again');
  await until(async () => !(await popup.text()).includes('pauses'), 'the rest to end');
  expect(restUntil(machine, 'polona.pl')).toBeUndefined();
});

it("makes the agent's tab the human's with Take over, and guards it again after Hand back", async () => {
  const { agent, archive } = stage;
  const closed = () => archive.requests('data.matricula-online.eu', /suchen/).map(({ path }) => path);
  const tabId = await agent.open('https://data.matricula-online.eu/de/');
  await (await openPopup(stage, tabId)).push('Take over');
  await (await openPopup(stage, tabId)).shows('You have taken over');
  await inWorker(
    stage,
    (id) => chrome.tabs.update(id, { url: 'https://data.matricula-online.eu/de/suchen?by=human' }),
    tabId,
  );
  await until(() => closed().length > 0, "the human's request");
  await inWorker(
    stage,
    (id) => chrome.tabs.update(id, { url: 'https://data.matricula-online.eu/de/' }),
    tabId,
  );
  await agent.settled(tabId);

  const popup = await openPopup(stage, tabId);
  await popup.push('Hand back');
  await popup.shows('The agent’s tab');
  await agent.open('https://data.matricula-online.eu/de/suchen?by=agent', tabId);
  expect(closed()).toEqual(['/de/suchen?by=human']);
});

it('lets the human reload a tab that they took over and open others from it, but not the agent steer it', async () => {
  const { agent, archive } = stage;
  const host = 'aron.vychodoceskearchivy.cz';
  const paths = () => archive.requests(host, /^\/(?!robots)/).map(({ path }) => path);
  archive.route(host, /^\/taken/, (_, response) =>
    sendPage(response, '<a target=_blank href=/opened>link</a>'),
  );
  const tabId = await agent.open(`https://${host}/taken`);
  await (await openPopup(stage, tabId)).push('Take over');
  await (await openPopup(stage, tabId)).shows('You have taken over');

  await agent.navigate(tabId, `https://${host}/by-agent`);
  expect((await agent.settled(tabId)).url).toBe(`https://${host}/taken`);
  await inWorker(stage, (id) => chrome.tabs.reload(id), tabId);
  await until(() => paths().length === 2, 'the reload');
  await agent.settled(tabId);
  await agent.run((id) => chrome.tabs.update(id, { active: true }), tabId);
  await (await stage.page((target) => target.url.endsWith('/taken'))).click('a');
  await until(() => paths().length === 3, 'the new tab');
  expect(paths()).toEqual(['/taken', '/taken', '/opened']);
  expect(stage.machine.db.all('SELECT url FROM ledger WHERE url LIKE ?', `%${host}%`)).toHaveLength(1);
});

it('calls the human to a check that stays, and leads them to take the tab over', async () => {
  const { agent, archive } = stage;
  archive.route('ndk.cz', /^\/$/, (_, response) =>
    sendPage(response, '<altcha-widget>Are you human?</altcha-widget>'),
  );
  const tabId = await agent.open('https://ndk.cz/');
  await (await openPopup(stage, tabId)).shows('This check is for a human');
  await browseTo(stage, 'https://bank.example/');

  const worker = await stage.worker();
  const calls = async () => Object.keys(await worker.evaluate(() => chrome.notifications.getAll()));
  const id = await until(async () => (await calls())[0], 'the notification', 60_000);
  // The system draws the notification, so its click can only be told to the worker.
  await worker.evaluate((clicked) => void chrome.notifications.onButtonClicked.dispatch(clicked, 0), id);
  await until(async () => (await agent.tab(tabId)).active, 'the tab to come forward');
  await (await openPopup(stage, tabId)).shows('You have taken over');
  expect(await calls()).toEqual([]);
});
