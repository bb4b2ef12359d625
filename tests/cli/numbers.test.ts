import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { bashCommands } from '../../native-host/agent/detours/bash-commands.ts';
import { getImage, listImages } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { sha256Of } from '../../native-host/scans/intake/sha256.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { jpeg, pdfOf, picture, scannedPdf } from '../practice/saved-files.ts';
import { pdfWithCover } from '../practice/covered-pdf.ts';
import { AGENT } from '../rig/computer.ts';
import { causes, deskOf } from '../rig/desk.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer, settleFilesAtOnce } from '../rig/in-process.ts';

const computer = inProcessComputer();
let machine, research, desk;

settleFilesAtOnce();
beforeAll(async () => {
  machine = new Machine(computer.home);
  research = Research.open(machine, await computer.startResearch());
  desk = deskOf(research);
});
afterAll(() => {
  research.db.close();
  machine.db.close();
  computer.remove();
});

const human = async (...words) => (await computer.human([...words, '--json'])).json;
const agent = async (...words) => (await computer.agent(...words)).json;

/** A book of its own, with a wait if one is named. Each picture knows which image it is. */
async function newBook(wait, facts) {
  const book = desk.book(facts);
  const task = wait && desk.wait({ images: `B${book}:${wait}` });
  const elsewhere = join(computer.dir, `desktop-${book}`);
  if (task) onTestFinished(() => rmSync(task.folder, { recursive: true }));
  const seed = (image) => book * 1000 + image;
  const truth = new Map();
  for (let image = 0; image < 61; image++) truth.set(sha256Of(await jpeg(seed(image))), image);

  /** `files` gives for each name the image that it shows, or its bytes. They are saved in that order. */
  async function saveIn(dir, files) {
    const paths = [];
    for (const [name, shown] of Object.entries(files)) {
      const path = put(join(dir, name), await (typeof shown === 'number' ? jpeg(seed(shown)) : shown));
      utimesSync(path, 1.7e9 + paths.length, 1.7e9 + paths.length);
      paths.push(path);
    }
    return paths;
  }
  return {
    ...{ book, task, elsewhere, seed },
    seeds: (first, last) => Array.from({ length: last - first + 1 }, (_, index) => seed(first + index)),
    save: (files) => saveIn(elsewhere, files),
    take: async (files = {}) => (await saveIn(task.folder, files), human('media', 'add', '--inbox')),
    add: (who, paths, ...more) => who('media', 'add', ...paths, '--recordset', `B${book}`, ...more),
    /** Such as `40 name`. A picture under another number than its own is `40=41 name`. */
    filed: () =>
      listImages(research, book)
        .filter(({ superseded }) => !superseded)
        .map(({ number, sha256, numberedBy }) => {
          const shown = String(truth.get(sha256));
          return `${number}${shown === number ? '' : `=${shown}`} ${numberedBy}`;
        }),
  };
}

/** Runs the command that the answer names for a reading. */
function follow(who, { answers }, by) {
  const [{ command }] = answers.find((answer) => answer.by === by).next;
  return who(...bashCommands(command)[0].words.slice(1));
}
const codes = (json) => Object.values(causes(json));

describe("in a wait's folder", () => {
  test.each([
    ['names', ['41=40 human', '42=41 human', '43=42 human'], 'waiting'],
    ['order', ['40 human', '41 human', '42 human'], 'open'],
  ])(
    'names that are off by one file nothing, until the human says that the %s count',
    async (by, expected, state) => {
      const { take, filed, task } = await newBook('40-42');
      const asked = await take({ '0041_00041.jpg': 40, '0042_00042.jpg': 41, '0043_00043.jpg': 42 });
      expect([codes(asked), filed()]).toEqual([Array(3).fill('names-or-order'), []]);
      expect((await computer.run(['waiting'])).stdout).toMatch(
        /If the order is right: strom media add .* --image 40,41,42 --in-order/,
      );
      await follow(human, asked, by);
      expect([filed(), task.state(), task.left()]).toEqual([expected, state, []]);
    },
  );

  test('the rest of such a series stays in doubt when one file has gone', async () => {
    const { take, filed, task } = await newBook('40-42');
    await take({ '41.jpg': 40, '42.jpg': 41, '43.jpg': 42 });
    rmSync(join(task.folder, '43.jpg'));
    expect([codes(await take()), filed()]).toEqual([['names-or-order', 'names-or-order'], []]);
  });

  test.each([
    ['40-42', { 'film3_0040.jpg': 40, 'film3_0042.jpg': 42 }, ['40 name', '42 name'], []],
    ['42', { 'snimek 41.jpg': 41 }, [], ['not-asked']],
    ['40-41', { '40.jpg': 40, '40-1.jpg': 1 }, [], ['two-files', 'two-files']],
    ['40-41', { '40.jpg': 40, '40-edited.jpg': 1 }, [], ['two-files', 'two-files']],
    [
      '40-41',
      { '40.jpg': 40, "40 (Anna's conflicted copy 2026-03-01).jpg": 1 },
      [],
      ['two-files', 'two-files'],
    ],
    [
      '40-42',
      { 'f9c2a41b07de.jpg': 40, '07be44d1aa90.jpg': 41, 'a1d0c6e83f02.jpg': 42 },
      ['40 order', '41 order', '42 order'],
      [],
    ],
    [
      '40-42',
      { 'scan_1.jpg': 40, 'scan_2.jpg': 41, 'scan_3.jpg': 42 },
      ['40 order', '41 order', '42 order'],
      [],
    ],
    ['50', { 'logo.png': picture(1, 32, 32).png().toBuffer() }, [], ['logo']],
    ['50', { 'print.png': picture(1, 32, 32).png().toBuffer() }, [], ['logo']],
    ['6-8', { 'p006.jpg': 6, 'p006b.jpg': 1, 'p007.jpg': 7 }, ['6 name', '7 name'], ['inserted-leaf']],
  ])('a wait for %s with case %#', async (wait, files, expected, refused) => {
    const { take, filed, task } = await newBook(wait);
    expect([codes(await take(files)), filed(), task.left().length]).toEqual([
      refused,
      expected,
      refused.length,
    ]);
    expect(task.state()).toBe(expected.length === 3 ? 'open' : 'waiting');
  });

  test('a cover sheet is asked about, and can be left out', async () => {
    const { take, filed, seeds, task } = await newBook('40-42');
    const asked = await take({ '40.pdf': pdfWithCover(seeds(40, 41)) });
    expect([codes(asked), filed()]).toEqual([['cover-sheet'], []]);
    await follow(human, asked, 'scans');
    expect([filed(), task.left()]).toEqual([['40 human', '41 human'], []]);
  });

  test("a whole book's pages are images once the human has said so", async () => {
    const { take, filed, seeds, task, book } = await newBook('40-42');
    const asked = await take({ 'Lhota N12.pdf': scannedPdf(seeds(1, 60)) });
    expect([codes(asked), filed()]).toEqual([['whole-book'], []]);
    expect([(await follow(agent, asked, 'pages')).code, filed()]).toEqual(['needs-human', []]);
    await follow(human, asked, 'pages');
    expect([filed(), task.state()]).toEqual([['40 human', '41 human', '42 human'], 'open']);
    expect(getImage(research, book, '41').source.page).toBe(41);
  });

  test('a whole book with a cover sheet is not taken a page off', async () => {
    const { add, save, filed, seeds } = await newBook('40-41');
    const asked = await add(
      human,
      await save({ 'book.pdf': pdfWithCover(seeds(1, 60)) }),
      '--pages-are-images',
    );
    expect([codes(asked), filed()]).toEqual([['cover-sheet'], []]);
    await follow(human, asked, 'scans');
    expect(filed()).toEqual(['40 human', '41 human']);
  });

  test("a ZIP's members are asked about, and answered, one by one", async () => {
    const { take, filed, seed, task } = await newBook('40-41');
    const zip = zipSync({ 'x/N_0041.jpg': await jpeg(seed(40)), 'x/N_0042.jpg': await jpeg(seed(41)) });
    const asked = await take({ 'scans.zip': zip });
    expect(codes(asked)).toEqual(['names-or-order', 'names-or-order']);
    await follow(human, asked, 'order');
    expect([filed(), task.left()]).toEqual([['40 human', '41 human'], []]);
  });
});

describe('media add', () => {
  test('finds the number in what varies', async () => {
    const { add, save, filed } = await newBook();
    await add(agent, await save({ 'CZ_SOA_77_0057.jpg': 57, 'CZ_SOA_77_0058.jpg': 58 }));
    expect(filed()).toEqual(['57 name', '58 name']);
  });

  test.each([
    [human, 'human'],
    [agent, 'name'],
  ])('puts files that a shell has sorted under their own names: %#', async (who, by) => {
    const { add, save, filed } = await newBook();
    await add(
      who,
      (await save({ '8.jpg': 8, '9.jpg': 9, '10.jpg': 10, '11.jpg': 11 })).sort(),
      '--image',
      '8-11',
    );
    expect(filed()).toEqual([8, 9, 10, 11].map((image) => `${image} ${by}`));
  });

  test("asks where --image belies the names, and an agent's answer is a claim", async () => {
    const { add, save, filed, book } = await newBook();
    const asked = await add(
      agent,
      await save({ "Anna's 41.jpg": 40, "Anna's 42.jpg": 41 }),
      '--image',
      '40-41',
    );
    expect([codes(asked), filed()]).toEqual([['names-or-order', 'names-or-order'], []]);
    await follow(agent, asked, 'order');
    expect([filed(), getImage(research, book, '40').source.by]).toEqual([['40 claim', '41 claim'], 'agent']);
  });

  test('deals the numbers of --image out to the members of a ZIP', async () => {
    const { add, save, filed, seed } = await newBook();
    const zip = zipSync({ 'scan_10.jpg': await jpeg(seed(41)), 'scan_9.jpg': await jpeg(seed(40)) });
    const paths = await save({ 'scans.zip': zip });
    expect(codes(await add(human, paths, '--image', '40-42'))).toEqual(['page-count']);
    await add(human, paths, '--image', '40-41');
    expect(filed()).toEqual(['40 human', '41 human']);
  });

  test('gives no old file the number that a wait lacks', async () => {
    const { add, save, filed, task, elsewhere } = await newBook('151');
    await save({ '1801 krest Marie.jpg': 1 });
    expect([codes(await add(human, [elsewhere])), filed(), task.state()]).toEqual([
      ['unnumbered'],
      [],
      'waiting',
    ]);
  });

  test.each([
    [300, 'not-in-book'],
    [null, 'year'],
  ])('takes no year for an image of a book of %s', async (count, code) => {
    const { add, save, filed } = await newBook('', { count });
    expect([codes(await add(human, await save({ '1790.jpg': 1 }))), filed()]).toEqual([[code], []]);
  });

  test('takes no more than 2,000 pages of a file, but asks about a longer book of which a wait needs a few', async () => {
    const long = { 'book.pdf': pdfOf(Array(2001).fill({})) };
    for (const [wait, code] of [
      ['', 'too-many-pages'],
      ['40', 'whole-book'],
    ]) {
      const { add, save } = await newBook(wait);
      expect(codes(await add(human, await save(long)))).toEqual([code]);
    }
  });

  test('takes blank leaves for no duplicates, and lets none displace a picture', async () => {
    const { add, save, filed } = await newBook();
    const blank = await sharp({ create: { width: 120, height: 80, channels: 3, background: 'white' } })
      .jpeg()
      .toBuffer();
    await add(agent, await save({ 'a.jpg': blank, 'b.jpg': 4 }), '--image', '3-4');
    const json = await add(human, await save({ '1.jpg': blank, '2.jpg': blank, '4.jpg': blank }));
    expect([causes(json), json.displaced]).toEqual([{ '4.jpg': 'number-taken' }, []]);
    expect(filed().map((each) => each.replace(/=\w+/, ''))).toEqual([
      '1 name',
      '2 name',
      '3 claim',
      '4 claim',
    ]);
  });

  test('--dry-run answers as the command then does, and changes nothing', async () => {
    const { add, save, seeds, task, elsewhere } = await newBook('40-43');
    await add(agent, await save({ 'x.jpg': 1 }), '--image', '40');
    await add(agent, await save({ '7.jpg': 7 }));
    rmSync(elsewhere, { recursive: true });
    await save({ '40.jpg': 40, '41.pdf': scannedPdf(seeds(41, 43)), '7.jpg': 8, '9.jpg': '', 'logo.jpg': 2 });
    const state = () =>
      readdirSync(research.dir, { recursive: true }).map((name) => {
        const path = join(research.dir, name);
        return [name, statSync(path).isFile() ? sha256Of(readFileSync(path)) : statSync(path).mtimeMs];
      });
    const timeless = (json) => JSON.stringify(json).replace(/"time":"[^"]+"/g, '');
    const before = state();
    const trial = await add(human, [elsewhere], '--dry-run');
    expect([state(), task.state()]).toEqual([before, 'waiting']);
    expect([codes(trial).sort(), trial.displaced.length, trial.woken.length]).toEqual([
      ['empty', 'logo', 'number-taken'],
      1,
      1,
    ]);
    expect(timeless(trial)).toBe(timeless(await add(human, [elsewhere])));
  });

  test.each([
    [['--in-order'], /need the numbers/],
    [['--by-names', '--image', '4'], /from the names/],
    [['--by-names', '--pages-are-images'], /Only one thing/],
    [['--image', '4', '--pages', '0'], /count from 1/],
  ])('refuses %j', async (words, message) => {
    const { add, save } = await newBook();
    expect(await add(human, await save({ 'a.jpg': 1 }), ...words)).toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });
});

describe('the source of a file', () => {
  test.each([
    ['Europe/Prague', '2014-06-01'],
    ['America/Chicago', '2014-05-31'],
  ])('keeps its date, which a citation gives as the day in %s', async (zone, day) => {
    vi.stubEnv('TZ', zone);
    onTestFinished(() => vi.unstubAllEnvs());
    const { add, save, book } = await newBook();
    const [path] = await save({ '5.jpg': 5 });
    const saved = new Date('2014-05-31T23:30:00Z');
    utimesSync(path, saved, saved);
    const [image] = (await add(human, [path])).taken;
    expect([image.source.saved, statSync(image.path).mtime, image.source.by]).toEqual([
      saved.toISOString(),
      saved,
      undefined,
    ]);
    expect((await computer.run(['cite', `B${book}:5`], { env: { TZ: zone } })).stdout).toBe(
      `Baptisms, image 5 (file dated ${day}).\n`,
    );
  });

  test("gives one image's link to no other", async () => {
    const url = 'https://parish.example/book/17';
    const { add, save } = await newBook('', { url });
    const links = async (files, at) =>
      (await add(human, await save(files), '--at', at)).taken.map(({ source }) => source.url);
    expect(await links({ '1.jpg': 1 }, `${url}/view-abc`)).toEqual([`${url}/view-abc`]);
    expect(await links({ '2.jpg': 2, '3.jpg': 3 }, `${url}/view-abc`)).toEqual([undefined, undefined]);
    expect(await links({ '4.jpg': 4, '5.jpg': 5 }, `${url}?scan=5`)).toEqual([undefined, `${url}?scan=5`]);
  });

  test('has the address that Windows noted for a download', async () => {
    const { save, book } = await newBook();
    const [path] = await save({ '5.jpg': 5 });
    put(
      `${path}:Zone.Identifier`,
      '[ZoneTransfer]\r\nZoneId=3\r\nReferrerUrl=https://parish.example/book\r\nHostUrl=https://parish.example/5.jpg\r\n',
    );
    await computer.run(['media', 'add', path, '--recordset', `B${book}`], { env: AGENT });
    expect(getImage(research, book, '5').source).toMatchObject({
      file: basename(path),
      downloadedFrom: 'https://parish.example/5.jpg',
      referrer: 'https://parish.example/book',
    });
  });
});
