import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { storeBook } from '../../native-host/research/books.ts';
import { formatId } from '../../native-host/research/ids.ts';
import { listImages } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask, getTask } from '../../native-host/research/tasks.ts';
import { storeRobots } from '../../native-host/store/robots-copies.ts';
import { parseAddress } from '../../policy/address.ts';
import { mountAllViewers } from '../practice/more-viewers.ts';
import { checkMarks } from '../practice/scans.ts';
import { FRAMED_HOST } from '../practice/viewer-cases.ts';
import { startXvfb } from './chromium.ts';
import { AGENT } from './computer.ts';
import { startStage } from './stage.ts';
import { sleep, until } from './until.ts';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const TILE = /_files\/|\/default\.jpg|TileGroup|JTL=|\/xyz\//;

/** A stage with every practice viewer, a research, and a pace that a test can bear. */
export async function startSaving({ settings = {}, ...options } = {}) {
  const quick = { 'archive.pace': 0.1, 'archive.perHour': 10_000, 'web.perHost': 10_000 };
  const stage = await startStage({ settings: { ...quick, ...settings }, ...options });
  const { archive, computer, machine } = stage;
  mountAllViewers(archive);
  const research = Research.open(machine, await computer.startResearch());
  const close = stage.close;
  let books = 0;

  /**
   * A new book with a task, on a permitted archive of its own. `image` is a number that no other book
   * has used, since equal bytes are refused. `path` makes the book's own address.
   */
  async function newBook({
    path = undefined,
    detail = 'readable',
    offset = 0,
    count = null,
    robots = '',
    host = `archive-${books}.example`,
  } = {}) {
    const image = 3 + 4 * books++;
    const origin = `http://${host}`;
    const fields = {
      title: `Baptisms ${books}`,
      archive: null,
      callNumber: null,
      place: null,
      years: null,
      count,
    };
    const { id } = storeBook(research, { ...fields, offset, url: origin + (path ?? '/') });
    const task = addTask(research, 'Find the baptism', 'search', [id]).id;
    // Fetching it would load the HTTP client, which costs a command more than its save.
    storeRobots(machine, parseAddress(origin), readRobots(Buffer.from(`User-agent: *\n${robots}`)));
    await stage.permit(host, 'browser', detail);
    const book = {
      ...{ host, origin, image, id: formatId('B', id), task: formatId('T', task) },
      /** The address of a practice viewer that shows the book's `image`. */
      viewer: (name, query = '') => `${origin}/viewer/${name}/${image}${query}`,
      /** Runs `media save` as the agent. Without an address it turns the viewer. */
      save: (at, ...more) => book.saveImage(image, at, ...more),
      saveImage: (number, at, ...more) =>
        computer.run(
          [
            'media',
            'save',
            book.task,
            '--image',
            String(number),
            ...(at ? ['--at', at] : []),
            ...more,
            '--json',
          ],
          { env: AGENT },
        ),
      filed: () => listImages(research, id),
      state: () => getTask(research, task).state,
      /** The paths that reached the archive, on any of its hosts. Usually without robots.txt and the logo. */
      asked: (pattern = /^(?!\/robots\.txt|.*\/999\.jpg)/) =>
        archive.log
          .filter((entry) => entry.host.endsWith(host) && pattern.test(entry.path))
          .map(({ path }) => path),
      tiles: () => archive.requests(host, TILE),
    };
    return book;
  }

  return Object.assign(stage, {
    research,
    newBook,
    /** The tab in which a save has opened its address. */
    tabAt: async (host) => (await stage.agent.tabs()).find(({ url }) => url.includes(host)),
    /** Closes the tabs that a test has opened for the agent. An open viewer draws without end. */
    closeTabs: () =>
      stage.agent.run(async () => {
        const [, ...opened] = await chrome.tabs.query({});
        await chrome.tabs.remove(opened.map(({ id }) => id));
      }),
    async close() {
      research.db.close();
      await close();
    },
  });
}

/** The same in a real window, on a display that nobody sees. Only Linux has one. */
export async function startSavingOnScreen() {
  const screen = await startXvfb({ managed: true });
  const stage = await startSaving({ display: screen.display });
  const { close } = stage;
  return Object.assign(stage, {
    async close() {
      // With a display, the browser's helpers write into its home until the display goes.
      await stage.browser.close();
      screen.stop();
      await sleep(500);
      await close();
    },
  });
}

/** Places for a tab of the agent's. Each makes one, and gives its id. */
export const PLACES = {
  async 'in front'({ agent }) {
    return (await agent.run((id) => chrome.tabs.update(id, { active: true }), await agent.newTab())).id;
  },
  'behind another tab': ({ agent }) => agent.newTab(),
  async 'in a minimised window'({ agent }) {
    const { id, windowId } = await agent.tab(await agent.newTab());
    await agent.run((window) => chrome.windows.update(window, { state: 'minimized' }), windowId);
    await until(() =>
      agent.run(async (window) => (await chrome.windows.get(window)).state === 'minimized', windowId),
    );
    return id;
  },
};

export function savedBy(result) {
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.json;
}

export async function expectWhole(result, page) {
  const saved = savedBy(result);
  const served = sha256(await page.jpeg());
  expect([saved.sha256, sha256(readFileSync(saved.path))]).toEqual([served, served]);
  return saved;
}

/** Every mark is in its place, and at full size no 16 px square differs by more than JPEG explains. */
export async function expectStitched(result, page, { width = page.width, region = undefined } = {}) {
  const saved = savedBy(result);
  const check = await checkMarks(saved.path, page, region);
  expect(check).toMatchObject({ width: region?.width ?? width, wrong: [] });
  expect(check.marks).toBeGreaterThan(0);
  if (region || width === page.width) {
    expect(check.height).toBe((region ?? page).height);
    expect(check.worstBlock).toBeLessThan(6);
  }
  return saved;
}

/** Has the agent open one of `VIEWER_CASES` in the tab, and saves from there. Gives the time that both took. */
export async function openAndSave(stage, tab, { name, viewer, query, scanOf, tiled }) {
  const book = await stage.newBook();
  await stage.permit(FRAMED_HOST);
  const at = book.viewer(name, query && `?${query.replace('HOST', book.host)}`);
  const since = stage.archive.log.length;
  const began = performance.now();
  await stage.agent.open(at, tab);
  const result = await book.save(at);
  const tookMs = performance.now() - began;

  const { source } = await (tiled ? expectStitched : expectWhole)(result, scanOf(book.image));
  expect(source).toMatchObject(tiled ? { viewer, detail: 'readable', level: source.levels } : { viewer });
  const asked = stage.archive.log.slice(since).filter(({ path }) => !path.endsWith('/999.jpg'));
  expectEachOnce(asked.filter(({ host }) => host.endsWith('.example')).map(({ host, path }) => host + path));
  return tookMs;
}

export function expectRefused(result, book, code, words = /nothing was saved/) {
  expect(result.json, result.stdout).toMatchObject({
    status: 'error',
    code,
    message: expect.stringMatching(words),
  });
  expect(result.json.hint).not.toBe('');
  expect(result.code).not.toBe(0);
  expect(book.filed()).toEqual([]);
}

export function expectEachOnce(paths) {
  expect(paths.filter((path, at) => paths.indexOf(path) !== at)).toEqual([]);
}
