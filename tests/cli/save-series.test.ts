import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { storeBook, UNDESCRIBED } from '../../native-host/research/books.ts';
import { formatId } from '../../native-host/research/ids.ts';
import { listImages } from '../../native-host/research/images.ts';
import { storeView } from '../../native-host/research/views-folder.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask, finishTask, notesOf } from '../../native-host/research/tasks.ts';
import { startWait, waitOf } from '../../native-host/research/waits.ts';
import { storeOwnArchive } from '../../native-host/store/archive-list.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { checkMarks, scan } from '../practice/scans.ts';
import { AGENT, start, STROM } from '../rig/computer.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { standInSaver } from '../rig/stand-in-saver.ts';
import { sleep, until } from '../rig/until.ts';

const computer = inProcessComputer();
const [OPEN, NEVER] = ['permitted.example', 'no-whole-books.example'];
let machine, research, saver;

beforeAll(async () => {
  const dir = await computer.startResearch();
  machine = new Machine(computer.home);
  research = Research.open(machine, dir);
  storeOwnArchive(machine, {
    host: NEVER,
    name: 'Strict',
    archive: 'strict',
    tier: 'restricted',
    wholeBook: 'never',
  });
  for (const host of [OPEN, NEVER]) storePermission(machine, host, { way: 'browser', detail: 'full' });
  saver = await standInSaver(machine);
});
beforeEach(() => Object.assign(saver, { orders: [], count: 300 }));
afterAll(() => {
  saver.close();
  research.db.close();
  machine.db.close();
  computer.remove();
});

const asked = () => saver.orders.map(({ number }) => number);

/** A book with a task. Its viewer shows each image, except those for which `instead` has something else. */
function newBook(instead = {}, fields = {}) {
  const { id } = storeBook(research, {
    ...UNDESCRIBED,
    title: 'Baptisms',
    url: `https://${OPEN}/book`,
    ...fields,
  });
  const task = addTask(research, 'Find Anna', 'search', [id]).id;
  // Equal bytes are refused, so each book has a size of its own.
  const page = (number) => scan(parseInt(number, 10), 800 + id, 520);
  saver.shows = async (order, hungUp) =>
    (await instead[order.number]?.(order, hungUp)) ?? { bytes: await page(order.number).jpeg() };
  const book = {
    ...{ page, id: formatId('B', id), task: formatId('T', task) },
    save: (...words) => computer.agent('media', 'save', book.task, '--image', ...words),
    filed: () => listImages(research, id).map(({ number }) => number),
    awaited: () => waitOf(research, task)?.numbers,
    waitFor: (numbers) =>
      startWait(research, task, { kind: 'images', book: id, numbers, url: null, about: null }),
    notes: () => notesOf(research, task).map(({ text }) => text),
    finish: () => finishTask(research, task, null),
  };
  return book;
}

const failing = (error) => () => Promise.reject(error);
const inShell = (command) =>
  start('sh', ['-c', `${command.replace(/^strom/, `"${process.execPath}" "${STROM}"`)} --json`], computer);

async function expectShows(picture, page) {
  const { marks, wrong } = await checkMarks(picture, page);
  expect([marks > 0, wrong]).toEqual([true, []]);
}

describe('a view', () => {
  test('comes with a saved image, as media view gives it', async () => {
    const book = newBook();
    const { json } = await book.save('40');
    expect(json).toMatchObject({ image: '40', alreadyFiled: false, woken: [book.task] });
    await expectShows(json.view.path, book.page(40));
    expect(await computer.ok('media', 'view', `${book.id}:40`)).toEqual(json.view);

    const part = (await book.save('40', '--region', '256,0,300,300')).json;
    expect(part.view).toMatchObject({ width: 300, height: 300 });
    await expectShows(json.view.path, book.page(40));
  });

  test('that cannot be written neither loses nor hides the scan', async () => {
    const book = newBook();
    rmSync(research.path('views'), { recursive: true, force: true });
    writeFileSync(research.path('views'), '');
    onTestFinished(() => rmSync(research.path('views')));
    const { code, json } = await book.save('40');
    expect([code, json.view, json.viewProblem.code, existsSync(json.path)]).toEqual([
      0,
      null,
      'file-access',
      true,
    ]);
    const client = await mcpClient(computer);
    expect(await client.call('save', { task: book.task, image: 41 })).toMatchObject({
      isError: false,
      json: { view: null },
    });
    expect(book.filed()).toEqual(['40', '41']);
  });

  test('outlasts a hundred older ones, also if they are dated in the future', async () => {
    const book = newBook();
    for (let number = 0; number < 100; number++) {
      const path = storeView(research.path(`views/B9999-${number}.jpg`), Buffer.from('a view'));
      utimesSync(path, 4e9, 4e9);
    }
    const { saved } = (await book.save('1-2')).json;
    expect(saved.map(({ view }) => existsSync(view.path))).toEqual([true, true]);
    expect(readdirSync(research.path('views'))).toHaveLength(100);
  });
});

describe('a range', () => {
  test('is read as people type it, turned at its address, and noted once', async () => {
    const book = newBook();
    const at = `https://${OPEN}/viewer#book=2`;
    const words = ['--image', `${book.id}:41`, '–', '42,', '9A;', '41', book.task, '--at', at];
    const { saved } = await computer.ok('media', 'save', ...words);
    expect(saver.orders).toMatchObject(['41', '42', '9a'].map((number) => ({ number, url: at, turn: true })));
    for (const { image, view } of saved) await expectShows(view.path, book.page(image));
    expect([saved.length, book.awaited(), book.notes()]).toEqual([
      3,
      undefined,
      [`The images are in: ${book.id}:9a, 41-42.`],
    ]);
  });

  test('that fails midway reports what is in, and its command for the rest works', async () => {
    const instead = { 42: failing(refuse.answered('image', 'x', 429)) };
    const book = newBook(instead);
    await book.save('43');
    const { code, json } = await book.save('40-43', '--at', `https://${OPEN}/viewer?a=1&b=2#c`);
    expect(json).toMatchObject({
      ...{ status: 'error', code: 'rate-limited', missing: ['42'] },
      message: expect.stringMatching(/image 42, with 3 of 4 in.*answered 429/),
      saved: [{ image: '40' }, { image: '41' }, { image: '43', alreadyFiled: true }],
    });
    expect([code, json.hint.endsWith(json.rest), book.awaited()]).toEqual([7, true, undefined]);

    delete instead[42];
    expect((await inShell(json.rest)).json.saved).toMatchObject([{ image: '42' }]);
    expect(saver.orders.at(-1)).toMatchObject({ turn: true, url: `https://${OPEN}/viewer?a=1&b=2#c` });
  });

  test('leaves its whole rest to the human where the cause lasts', async () => {
    const book = newBook({ 41: failing(refuse.unknownViewer()) });
    const { json } = await book.save('40-43');
    expect(json.hint).toContain(`task wait ${book.task} --images ${book.id}:41-43`);
    expect([asked(), book.awaited()]).toEqual([
      ['40', '41'],
      ['41', '42', '43'],
    ]);
  });

  test("stops by itself before an agent's shell would end it, and goes on for anyone else", async () => {
    const book = newBook();
    const env = { BASH_DEFAULT_TIMEOUT_MS: '1' };
    const save = (more) =>
      computer.run(['media', 'save', book.task, '--image', '1-3', '--json'], { env: { ...env, ...more } });
    expect((await save(AGENT)).json).toMatchObject({
      code: 'out-of-time',
      missing: ['2', '3'],
      saved: [{ image: '1' }],
    });
    expect(book.awaited()).toBeUndefined();
    expect((await save({})).json.saved).toHaveLength(3);
  });

  test.for([
    ['more than twenty', {}, ['1-21'], 'too-many-images'],
    ["numbers past the book's end", { count: 42 }, ['40-45'], 'not-in-book'],
    ['a backward one', {}, ['45-40'], 'usage'],
    ['two books', {}, ['B998:1-2', '--recordset', 'B999'], 'usage'],
    ['a whole book', { count: 3, url: `https://${NEVER}/book` }, ['1-3'], 'too-many-images'],
    [
      'a whole book at another address',
      { count: 3 },
      ['1-3', '--at', `https://${NEVER}/book`],
      'too-many-images',
    ],
  ])('of %s is refused before the browser is asked', async ([, fields, words, code]) => {
    const book = newBook({}, fields);
    expect([(await book.save(...words)).json.code, asked(), book.awaited()]).toEqual([code, [], undefined]);
  });

  test.for([
    ['its record', 4],
    ['its viewer', null],
  ])('does not complete in parts a book that %s counts', async ([, count]) => {
    saver.count = 4;
    const book = newBook({}, { count, url: `https://${NEVER}/book` });
    expect((await book.save('1-2')).code).toBe(0);
    expect([(await book.save('3-4')).json.code, book.filed()]).toEqual(['too-many-images', ['1', '2']]);
  });

  test('goes into a folder, which gets no views and no whole book', async () => {
    const book = newBook();
    const dir = join(computer.dir, 'inbox');
    const save = (range) =>
      computer.agent('media', 'save', '--image', range, '--at', `https://${NEVER}/book`, '--to', dir);
    saver.count = 3;
    expect((await save('1-3')).json.code).toBe('too-many-images');
    const { saved } = (await save('1-2')).json;
    expect(readdirSync(dir)).toEqual(['1.jpg', '2.jpg']);
    await expectShows(saved[1].view.path, book.page(2));
  });

  test('comes over MCP with progress, and its pictures in the order that it names', async () => {
    const book = newBook();
    const heard = [];
    const client = await mcpClient(computer);
    const onprogress = ({ message }) => heard.push(message);
    const { json, more } = await client.call('save', { task: book.task, image: '1-7' }, { onprogress });
    expect([json.saved.length, heard[1]]).toEqual([7, expect.stringContaining('Image 2 (2 of 7)')]);
    const [{ text }, ...pictures] = more;
    const shown = [1, 2, 3, 4, 5, 6];
    expect(text).toContain(`order: ${shown.map((number) => `${book.id}:${number}`).join(', ')}. `);
    expect([text, pictures.length]).toEqual([expect.stringContaining(`not shown here: ${book.id}:7.`), 6]);
    for (const number of shown)
      await expectShows(Buffer.from(pictures[number - 1].data, 'base64'), book.page(number));
  });
});

describe('what is filed', () => {
  /** A pyramid whose levels are one tile each. */
  const tiled =
    (number) =>
    async ({ detail }) => {
      const levelIndex = ['shown', 'readable', 'full'].indexOf(detail);
      const size = { width: 800 * 2 ** levelIndex, height: 300 * 2 ** levelIndex };
      const level = { ...size, tileWidth: size.width, tileHeight: size.height, overlap: 0 };
      const original = { width: 3200, height: 1200 };
      return {
        bytes: await scan(number, 3200, 1200).jpeg(size.width),
        tiling: { level, levelIndex, levels: 3, original, area: { x: 0, y: 0, ...size } },
      };
    };

  test('is answered as it was saved, and changes no wait', async () => {
    const book = newBook();
    const first = (await book.save('40')).json;
    book.waitFor(['50']);
    rmSync(first.view.path);
    expect((await book.save('40', '--detail', 'full')).json).toEqual({
      ...first,
      alreadyFiled: true,
      woken: [],
    });
    expect([asked(), book.awaited(), existsSync(first.view.path)]).toEqual([['40'], ['50'], true]);
    expect((await computer.run(['media', 'save', book.task, '--image', '40'])).stdout).toMatch(
      /^Already filed.*\nTo read: /,
    );
  });

  test('is saved again only for more detail than it has', async () => {
    const book = newBook({ 7: tiled(7) });
    const answers = [];
    for (const detail of ['shown', 'shown', undefined, 'shown', undefined, 'full', 'full'])
      answers.push((await book.save('7', ...(detail ? ['--detail', detail] : []))).json);
    expect(saver.orders.map(({ detail }) => detail)).toEqual(['shown', 'readable', 'full']);
    expect(answers[3]).toMatchObject({ alreadyFiled: true, width: 1600, original: { width: 3200 } });
  });

  test('is saved again for a new region, with --replace, and when its file is gone or changed', async () => {
    const instead = {};
    const book = newBook(instead);
    const anew = async (...words) => {
      const { json } = await book.save('40', ...words);
      expect(json.status).toBeUndefined();
      return !json.alreadyFiled;
    };
    const { path } = (await book.save('40')).json;
    const region = ['--region', '0,0,300,300'];
    expect([await anew(...region), await anew(...region), await anew('--replace')]).toEqual([
      true,
      false,
      true,
    ]);
    writeFileSync(path, 'edited');
    expect([await anew(), await anew()]).toEqual([true, false]);
    rmSync((await book.save('40')).json.path);
    instead[40] = async () => ({ bytes: await scan(40, 800, 400).jpeg() });
    expect([await anew(), await anew()]).toEqual([true, false]);
  });
});

describe('the task', () => {
  test.for([
    ...['tab-hidden', 'window-minimised', 'not-painted', 'resting', 'rate-limited', 'hourly-limit', 'busy'],
    ...['session-limit', 'pace', 'save-running', 'no-such-image'],
  ])('stays open after %s', async (code) => {
    const book = newBook({ 40: failing(new StromError(code, 'No.', 'Later.')) });
    expect([(await book.save('40')).json.code, book.awaited()]).toEqual([code, undefined]);
  });

  test('keeps the wait that it had, which grows only by a lasting cause', async () => {
    const book = newBook({ 40: failing(refuse.covered()), 41: failing(refuse.loginPage()) });
    book.waitFor(['50']);
    await book.save('40');
    await book.save('41');
    expect(book.awaited()).toEqual(['41', '50']);
  });

  test('that is finished meanwhile does not cost the scan', async () => {
    const book = newBook({ 40: () => book.finish() });
    expect([(await book.save('40')).code, book.filed()]).toEqual([0, ['40']]);
  });
});

describe('cancelling', () => {
  /** The second image never comes, and `cancel` is called while it is awaited. */
  function cancelledBook(cancel) {
    const book = newBook({
      async 41(_, hungUp) {
        cancel();
        await hungUp;
        book.hungUp = true;
      },
    });
    return book;
  }
  async function expectEnded(book) {
    await until(() => book.hungUp, 'the link to close');
    await sleep(300);
    expect([asked(), book.filed(), book.awaited()]).toEqual([['40', '41'], ['40'], undefined]);
  }

  test.for(['SIGINT', 'SIGTERM'])('by %s ends a range, which says what is in', async (signal) => {
    const book = cancelledBook(() => saving.child.kill(signal));
    const saving = computer.spawn(['media', 'save', book.task, '--image', '40-43', '--json'], { env: AGENT });
    expect((await saving).json).toMatchObject({
      code: 'interrupted',
      saved: [{ image: '40' }],
      missing: ['41', '42', '43'],
    });
    await expectEnded(book);
  });

  test('an MCP call ends its range, and the server serves on', async () => {
    const stopping = new AbortController();
    const book = cancelledBook(() => stopping.abort());
    const client = await mcpClient(computer);
    await expect(client.call('save', { task: book.task, image: '40-43' }, stopping)).rejects.toThrow(/abort/);
    await expectEnded(book);
    expect((await client.call('save', { task: book.task, image: 42 })).isError).toBe(false);
  });
});
