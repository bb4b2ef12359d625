import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { storeBook, UNDESCRIBED } from '../../native-host/research/books.ts';
import { formatId } from '../../native-host/research/ids.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask } from '../../native-host/research/tasks.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { jpeg } from '../practice/saved-files.ts';
import { AGENT } from '../rig/computer.ts';
import { put, readJson } from '../rig/files.ts';
import { inProcessComputer, settleFilesAtOnce } from '../rig/in-process.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { standInSaver } from '../rig/stand-in-saver.ts';

const computer = inProcessComputer();
const { ok, agent } = computer;
const SITE = 'https://permitted.example';
let machine, research, saver;

settleFilesAtOnce();
beforeAll(async () => {
  const dir = await computer.startResearch();
  machine = new Machine(computer.home);
  research = Research.open(machine, dir);
  storePermission(machine, 'permitted.example', { way: 'browser', detail: 'full' });
  saver = await standInSaver(machine);
});
afterAll(() => {
  saver.close();
  research.db.close();
  machine.db.close();
  computer.remove();
});

const said = async (...words) => (await computer.run(words, { env: AGENT })).stdout;
const human = (...words) => computer.human([...words, '--json']);

/** A book with a task, and pictures that no other book has. */
function newBook() {
  const { id } = storeBook(research, { ...UNDESCRIBED, title: 'Baptisms', url: `${SITE}/book` });
  const [book, task] = [formatId('B', id), formatId('T', addTask(research, 'Find Anna', 'search', [id]).id)];
  const picture = (page, width = 820) => jpeg(id * 100 + page, width, 520);
  const save = (number, ...more) => agent('media', 'save', task, '--image', number, ...more);
  function show(page, positioned, width) {
    saver.orders = [];
    saver.shows = async () => ({ bytes: await picture(page, width), positioned });
  }
  return {
    ...{ book, task, picture, save, show },
    /** Saves the picture of `page` as `number`, from a page that gives no position. */
    claim(number, page, ...more) {
      show(page, false);
      return save(number, '--at', `${SITE}/scan/${page}`, ...more);
    },
    file: async (name, page) => put(join(computer.dir, book, name), await picture(page)),
    listed: async () =>
      (await ok('media', 'list', book)).map(({ image, numberedBy, confirmed }) => [
        image,
        numberedBy,
        confirmed,
      ]),
    bytesOf: async (number) =>
      readFileSync((await ok('media', 'list', book)).find(({ image }) => image === number).path),
  };
}

describe('the evidence is recorded', () => {
  test.each([
    [true, 'viewer', 'host'],
    [false, 'claim', 'host'],
    [true, 'viewer', 'downloads'],
    [false, 'claim', 'downloads'],
  ])('of a save with a position: %s, as %s, via %s', async (positioned, numberedBy, via) => {
    const { book, show, save } = newBook();
    const evidence = { numberedBy, confirmed: positioned };
    show(40, positioned);
    expect((await save('40', '--via', via)).json).toMatchObject({ ...evidence, view: evidence });
    await ok('media', 'add', '--inbox');
    const [image] = await ok('media', 'list', book);
    expect([image, readJson(`${image.path}.json`)]).toMatchObject([evidence, evidence]);
  });

  test('of added files, by their name or by who gave the number', async () => {
    const { book, file, listed } = newBook();
    const add = async (who, name, page, ...more) =>
      who('media', 'add', await file(name, page), '--recordset', book, ...more);
    await add(agent, '1.jpg', 1);
    await add(agent, '2.jpg', 2, '--image', '2');
    await add(agent, '30.jpg', 3, '--image', '3');
    await add(ok, 'scan.jpg', 4, '--image', '4');
    await add(human, 'scan.jpg', 5, '--image', '5');
    await add(human, 'strom-T0001-6.jpg', 6);
    expect(await listed()).toEqual([
      ['1', 'name', true],
      ['2', 'name', true],
      ['3', 'claim', false],
      ['4', 'claim', false],
      ['5', 'human', true],
      ['6', 'claim', false],
    ]);
  });

  test('of the inbox, by name or by order', async () => {
    const { book, task, picture, listed } = newBook();
    const { folder } = await ok('task', 'wait', task, '--images', `${book}:7-8`);
    put(join(folder, '8.jpg'), await picture(8));
    put(join(folder, 'print.jpg'), await picture(7));
    expect(await said('media', 'add', '--inbox')).toContain(
      `Unconfirmed: ${book}:7 (numbered only by the order`,
    );
    expect(await listed()).toEqual([
      ['7', 'order', false],
      ['8', 'name', true],
    ]);
  });
});

describe('an unconfirmed image', () => {
  test('is shown as such everywhere, until the human confirms it', async () => {
    const { book, task, claim } = newBook();
    const { path } = (await claim('40', 40)).json;
    await ok('task', 'wait', task, '--images', `${book}:40-41`);
    await ok('search', 'add', 'Anna', '--result', 'negative', '--task', task, '--images', `${book}:40`);
    const commands = [
      ['media', 'list', book],
      ['media', 'view', `${book}:40`],
      ['media', 'pages', book],
      ['media', 'save', task, '--image', '40', '--at', `${SITE}/scan/40`],
      ['cite', `${book}:40`],
      ['task', 'show', task],
      ['search', 'list', '--task', task],
    ];
    const doubts = async () => {
      const found = [/unconfirmed/.test(readJson(`${path}.json`).citation)];
      for (const words of commands) {
        found.push(/unconfirmed/i.test(await said(...words)));
        found.push(/"confirmed":false|"unconfirmed":\[?"40"/.test(await said(...words, '--json')));
      }
      const row = (await said('export', '--format', 'csv')).split('\n').find((line) => line.includes(book));
      return [...found, /claim"?,"?false/.test(row)];
    };
    expect(await doubts()).toEqual(Array(16).fill(true));
    expect(await said('cite', `${book}:40`, '--language', 'cs')).toContain('snímek 40 [číslo nepotvrzeno]');

    expect((await agent('media', 'confirm', `${book}:40`)).json.code).toBe('declined');
    expect((await human('media', 'confirm', `${book}:40-41`)).json.code).toBe('not-found');
    expect((await ok('cite', `${book}:40`)).confirmed).toBe(false);
    saver.agrees = true;
    expect((await human('media', 'confirm', `${book}:40`)).json.images).toMatchObject([
      { image: '40', numberedBy: 'human', confirmed: true },
    ]);
    expect(await doubts()).toEqual(Array(16).fill(false));
  });

  test('is named in words by the MCP tools', async () => {
    const { book, task, show } = newBook();
    show(40, false);
    const client = await mcpClient(computer);
    for (const [name, input] of [
      ['save', { task, image: '40' }],
      ['view', { image: `${book}:40` }],
    ])
      expect((await client.call(name, input)).more.at(-1).text).toContain(`Unconfirmed: ${book}:40`);
  });

  test.each(['host', 'downloads'])(
    'is confirmed by the same picture with a position, via %s',
    async (via) => {
      const { book, claim, show, save, listed } = newBook();
      const { path } = (await claim('40', 40)).json;
      show(40, true);
      expect((await save('40', '--via', via)).json).toMatchObject({ path, confirmed: true, displaced: [] });
      await ok('media', 'add', '--inbox');
      expect([await listed(), (await ok('media', 'list', book, '--all')).length]).toEqual([
        [['40', 'viewer', true]],
        1,
      ]);
      expect(readJson(`${path}.json`)).toMatchObject({ numberedBy: 'viewer', confirmed: true });
    },
  );

  test('gives way to another, smaller picture with a position, and a search of it stays in doubt', async () => {
    const { book, task, claim, show, save, picture, bytesOf } = newBook();
    const { path } = (await claim('11', 1)).json;
    await ok('media', 'folio', `${book}:11`, '1r');
    await ok('search', 'add', 'Anna', '--result', 'negative', '--task', task, '--images', `${book}:11-12`);
    show(11, true, 800);
    expect((await save('11')).json).toMatchObject({ confirmed: true, displaced: [`${book}:11`] });
    expect([await bytesOf('11'), existsSync(path)]).toEqual([await picture(11, 800), true]);
    expect((await ok('cite', `${book}:11`)).folio).toBe(null);
    await ok('search', 'add', 'Anna', '--result', 'negative', '--task', task, '--images', `${book}:11`);
    expect((await ok('search', 'list', '--task', task)).map(({ unconfirmed }) => unconfirmed)).toEqual([
      ['11'],
      [],
    ]);
  });

  test('does not keep its own picture from the right number', async () => {
    const { book, claim, show, save, listed } = newBook();
    const { path } = (await claim('11', 1)).json;
    show(1, true);
    expect((await save('1')).json).toMatchObject({ image: '1', displaced: [`${book}:11`] });
    expect([await listed(), existsSync(path)]).toEqual([[['1', 'viewer', true]], false]);
    expect(readdirSync(join(dirname(path), 'set-aside'))).toHaveLength(2);
    expect((await claim('11', 1)).json.code).toBe('duplicate');
  });

  test("gives way to the human's named file", async () => {
    const { book, claim, file, listed } = newBook();
    await claim('11', 1);
    const { displaced } = await ok('media', 'add', await file('11.jpg', 11), '--recordset', book);
    expect([displaced, await listed()]).toEqual([[`${book}:11`], [['11', 'name', true]]]);
  });

  test('never replaces a confirmed one, and does not lower it', async () => {
    const { book, claim, show, save, file, picture, bytesOf, listed } = newBook();
    show(40, true, 800);
    await save('40');
    const { json } = await claim('40', 41, '--replace');
    expect(json).toMatchObject({ code: 'number-confirmed', next: [{ operation: 'media.view' }] });
    const words = [
      'media',
      'add',
      await file('a.jpg', 41),
      '--recordset',
      book,
      '--image',
      '40',
      '--replace',
    ];
    expect((await agent(...words)).json.refused).toMatchObject([{ code: 'number-confirmed' }]);
    show(40, false, 800);
    expect((await save('40', '--replace')).json.confirmed).toBe(true);
    expect([await bytesOf('40'), await listed()]).toEqual([await picture(40, 800), [['40', 'viewer', true]]]);
  });

  test('is not asked for again at the same address, and is given as it is where the book cannot be turned', async () => {
    const { claim, save } = newBook();
    await claim('40', 40);
    const unsure = { alreadyFiled: true, confirmed: false };
    expect([(await claim('40', 40)).json, saver.orders]).toMatchObject([unsure, []]);
    saver.shows = () => Promise.reject(refuse.noPageList());
    expect([(await save('40')).json, saver.orders.length]).toMatchObject([unsure, 1]);
  });
});
