import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeSetting } from '../../native-host/store/settings.ts';
import { sendPage } from '../practice/archive.ts';
import { scanPath, sendJpeg } from '../practice/scan-server.ts';
import { archivePage, wholeScan } from '../practice/viewers.ts';
import { expectRefused, expectWhole, startSaving } from '../rig/saving.ts';
import { sleep, until } from '../rig/until.ts';

const NOT_DRAWN = /did not draw the tab with the viewer for 30 s/;

/** A browser that delivers no frame, as one may behind a locked screen. Gives the function that ends that. */
async function withoutFrames(stage) {
  const worker = await stage.worker();
  await worker.evaluate(() => {
    const { sendCommand } = chrome.debugger;
    const { create } = chrome.notifications;
    globalThis.locked = true;
    chrome.debugger.sendCommand = (target, method, params) =>
      globalThis.locked && method === 'Page.startScreencast'
        ? Promise.resolve()
        : sendCommand(target, method, params);
    chrome.notifications.create = (id, notice) => create(id, notice).then(() => (globalThis.told = notice));
  });
  return { unlock: () => worker.evaluate('locked = false'), told: () => worker.evaluate('globalThis.told') };
}

// A browser runs one save at a time, so each of these has its own, and they wait out their 30 s together.
describe.concurrent('the 30 s', () => {
  const stages = [];
  beforeAll(async () => void stages.push(...(await Promise.all([1, 2, 3, 4].map(() => startSaving())))));
  afterAll(() => Promise.all(stages.map((stage) => stage.close())));

  test('without a frame nothing is saved, though the page believes that it is seen; the human is told', async () => {
    const stage = stages[0];
    const book = await stage.newBook();
    const screen = await withoutFrames(stage);
    const tab = await stage.agent.open(book.viewer('img'));
    await stage.agent.command(tab, 'Emulation.setFocusEmulationEnabled', { enabled: true });

    expectRefused(await book.save(book.viewer('img')), book, 'tab-hidden', NOT_DRAWN);
    expect((await screen.told()).message).toContain(book.host);
    expect((await stage.agent.tab(tab)).active).toBe(false);

    writeSetting(stage.machine, 'browser.raiseWindow', 'on');
    const saving = book.save(book.viewer('img'));
    await until(async () => (await stage.agent.tab(tab)).active, 'the tab to be raised');
    await screen.unlock();
    await expectWhole(await saving, wholeScan(book.image));
  });

  test('without a frame from a minimised window, no tile is asked for', async () => {
    const stage = stages[1];
    const book = await stage.newBook();
    await withoutFrames(stage);
    const { windowId } = await stage.agent.tab(await stage.agent.open(book.viewer('osd')));
    await stage.agent.run((id) => chrome.windows.update(id, { state: 'minimized' }), windowId);
    expectRefused(await book.save(book.viewer('osd')), book, 'window-minimised', NOT_DRAWN);
    expect(book.asked(/_files\/11\//)).toEqual([]);
  });

  test('a page with only a thumbnail saves nothing', async () => {
    const stage = stages[2];
    const book = await stage.newBook();
    const thumbnail = `<img src="${scanPath(book.image, 2000, 1400)}-w400.jpg" width="600">`;
    stage.archive.route(book.host, /^\/book$/, (request, response) =>
      sendPage(response, archivePage(thumbnail)),
    );
    expectRefused(await book.save(`${book.origin}/book`), book, 'only-thumbnail', /400 × 280/);
  });

  test('time without a frame is not counted: a scan that comes after 33 s, 15 of them unpainted, is saved', async () => {
    const stage = stages[3];
    const book = await stage.newBook();
    const bytes = await wholeScan(book.image).jpeg();
    let release;
    const released = new Promise((resolve) => (release = resolve));
    stage.archive.route(book.host, /^\/book$/, (request, response) =>
      sendPage(response, archivePage('<img src="/slow.jpg" width="600" height="420">')),
    );
    stage.archive.route(book.host, /^\/slow\.jpg$/, (request, response) =>
      released.then(() => sendJpeg(response, bytes)),
    );

    const screen = await withoutFrames(stage);
    const saving = book.save(`${book.origin}/book`);
    await until(() => book.asked(/slow/).length > 0, 'the page', 40_000);
    await sleep(15_000);
    await screen.unlock();
    await sleep(18_000);
    release();
    await expectWhole(await saving, wholeScan(book.image));
  });
});
