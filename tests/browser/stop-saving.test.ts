import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { liftStop } from '../../native-host/store/stop.ts';
import { deepZoomTile, sendJpeg } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { before, CHROME, runHook } from '../rig/hook-events.ts';
import { openPopup } from '../rig/pages.ts';
import { savedBy, startSaving } from '../rig/saving.ts';
import { sleep, until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(async () => {
  await resume();
  await stage.closeTabs();
});
afterAll(() => stage?.close());

async function resume() {
  liftStop(stage.computer.home);
  await stage.call('refresh');
}

test('a range ends in the midst of its wait for a turn, keeps what it has, and goes on after the Stop', async () => {
  const book = await stage.newBook({ path: '/viewer/img-book/40' });
  storeSiteLimits(stage.machine, book.host, { seconds: 25 });
  const saving = book.saveImage('40-42');
  await until(() => book.filed().length === 1, 'the first image');
  await sleep(500);
  await stage.computer.ok('stop');
  expect((await saving).json).toMatchObject({
    code: 'stopped',
    saved: [{ image: '40' }],
    missing: ['41', '42'],
  });
  expect(book.asked(/^\/viewer/)).toEqual(['/viewer/img-book/40']);
  expect([book.filed().length, book.state()]).toEqual([1, 'open']);
  expect((await book.saveImage('41')).json.code).toBe('stopped');

  await resume();
  storeSiteLimits(stage.machine, book.host, { seconds: 0.1 });
  expect(savedBy(await book.saveImage('40-42')).saved).toHaveLength(3);
});

test('the tiles that a save has queued stay in the browser', async () => {
  const book = await stage.newBook({ detail: 'full' });
  const page = scan(book.image, 2500, 1500);
  let stopped = false;
  stage.archive.route(book.host, /_files\/12\/(\d+)_(\d+)\.jpg/, async (_, response, [, column, row]) => {
    // The first tiles of the full size hold the others up, and would let them go on at the Stop.
    await until(() => stopped, 'the Stop', 60_000);
    sendJpeg(response, await deepZoomTile(page, 512, 12, column, row));
  });
  const at = book.viewer('osd', '?size=2500x1500');
  const deepest = () => book.tiles().filter(({ path }) => path.includes('_files/12/'));
  const saving = book.save(at, '--detail', 'full');
  await until(() => deepest().length > 0, 'the save to ask for tiles', 60_000);
  await stage.computer.ok('stop');
  stopped = true;
  const from = performance.now();
  expect((await saving).json).toMatchObject({ code: 'stopped' });
  await sleep(2500);
  expect(book.tiles().filter(({ time }) => time > from)).toEqual([]);
  expect([book.filed(), book.state()]).toEqual([[], 'open']);
  const sent = deepest().length;

  await resume();
  savedBy(await book.save(at, '--detail', 'full'));
  expect(new Set(deepest().map(({ path }) => path)).size, 'tiles in all').toBeGreaterThan(sent);
});

async function takeOver(tabId) {
  await (await openPopup(stage, tabId)).push('Take over');
  await (await openPopup(stage, tabId)).shows('You have taken over');
}

test('every tool on a tab that the human took over tells the agent so, and none on its other tab', async () => {
  const { agent, computer } = stage;
  const book = await stage.newBook();
  const at = book.viewer('img-book');
  const tabId = await agent.open(at, await agent.newTab(undefined, { titles: ['Claude'] }));
  const other = await agent.open('https://elsewhere.example/');
  const hook = async (tool, input) => (await runHook(computer, before(CHROME + tool, input))).code;
  const calls = Object.entries({
    navigate: { url: 'https://elsewhere.example/next' },
    computer: { action: 'left_click', coordinate: [10, 10] },
    get_page_text: {},
    javascript_tool: { text: 'document.title' },
  });
  await takeOver(tabId);

  for (const [tool, input] of calls) {
    expect(await hook(tool, { ...input, tabId }), tool).toBe('taken-over');
    expect(await hook(tool, input), `${tool} with no tab`).toBe('taken-over');
    expect(await hook(tool, { ...input, tabId: other }), `${tool} elsewhere`).toBeUndefined();
  }
  expect(await hook('tabs_create_mcp', {})).toBeUndefined();

  const asked = book.asked();
  expect((await book.save(at)).json).toMatchObject({ code: 'taken-over' });
  expect([book.asked(), book.state()]).toEqual([asked, 'open']);
  savedBy(await book.save(at));

  await (await openPopup(stage, tabId)).push('Hand back');
  await expect.poll(() => hook('get_page_text', {}), { timeout: 20_000 }).toBeUndefined();
});

test("without the hook, the tab's title tells it in the result of every tool", async () => {
  const { agent } = stage;
  const book = await stage.newBook();
  const tabId = await agent.open(
    `${book.origin}/first`,
    await agent.newTab(undefined, { titles: ['Claude'] }),
  );
  const isTold = async () => (await agent.tool('get_page_text')).includes('Taken over by the human');
  expect(await isTold()).toBe(false);
  await takeOver(tabId);
  await until(isTold, 'the mark');

  const page = await stage.page(({ url }) => url === `${book.origin}/first`);
  await page.evaluate('location.href = "/mine"');
  await until(async () => (await agent.settled(tabId)).url.endsWith('/mine'), "the human's page");
  expect(await isTold()).toBe(false);
  expect(await agent.tool('navigate', { url: `${book.origin}/steered` })).toContain(
    'Taken over by the human',
  );
  expect(book.asked()).toEqual(['/first', '/mine']);

  await (await openPopup(stage, tabId)).push('Hand back');
  await until(async () => (await agent.tab(tabId)).title === 'Practice archive', 'the title as it was');
});
