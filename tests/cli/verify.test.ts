import {
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
} from 'node:fs';
import { basename, join, relative } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scannedPdf } from '../practice/saved-files.ts';
import { ROOT } from '../rig/computer.ts';
import { expectNamesAndSidecarsAgree, filedResearch, page, picturesIn } from '../rig/filed-research.ts';
import { put, treeOf } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';

async function threeImages() {
  const bench = await filedResearch();
  for (const number of [1, 2, 3]) await bench.save(number);
  const at = (name) => join(bench.dir, 'media/B0001', name);
  return {
    ...bench,
    at,
    problems: async (...flags) =>
      (await bench.asHuman('verify', ...flags)).problems.map(
        ({ code, path }) => `${code} ${relative(bench.dir, path).replaceAll('\\', '/')}`,
      ),
    swapFiles() {
      renameSync(at('1.jpg'), at('x'));
      renameSync(at('2.jpg'), at('1.jpg'));
      renameSync(at('x'), at('2.jpg'));
    },
  };
}

const TOUCHES = {
  deleted: ({ at }) => rmSync(at('1.jpg')),
  swapped: ({ swapFiles }) => swapFiles(),
  turned: async ({ at }) =>
    put(
      at('1.jpg'),
      await sharp(readFileSync(at('1.jpg')))
        .rotate(90)
        .toBuffer(),
    ),
};

describe.each(Object.keys(TOUCHES))('a scan that was %s in place', (how) => {
  const code = how === 'deleted' ? 'file-missing' : 'file-changed';

  it.each([
    ['media', 'view', 'B1:1'],
    ['media', 'view', 'B1:1', '--region', 'pct:0,0,50,50'],
    ['cite', 'B1:1'],
    ['media', 'confirm', 'B1:1'],
    ['media', 'move', 'B1:1', 'B1:9'],
  ])('is noticed by %s %s %s', async (...words) => {
    const bench = await threeImages();
    await TOUCHES[how](bench);
    expect(await bench.asHuman(...words)).toMatchObject({ code });
  });

  it('counts for no search, is waited for again, and gives way to the page when that comes, with nothing lost', async () => {
    const bench = await threeImages();
    const { computer, dir, asHuman, held } = bench;
    await TOUCHES[how](bench);
    const touched = existsSync(bench.at('1.jpg')) && readFileSync(bench.at('1.jpg'), 'latin1');
    expect(
      await asHuman('search', 'add', 'Marie', '--result', 'negative', '--images', 'B1:1,3'),
    ).toMatchObject({ unseen: ['1'] });
    await asHuman('task', 'add', 'Find Marie');
    expect(await asHuman('task', 'wait', 'T1', '--images', 'B1:1,3')).toMatchObject({
      wait: { missing: ['1'] },
    });

    const again = put(join(computer.dir, '1.jpg'), await page(1));
    expect(await asHuman('media', 'add', again, '--recordset', 'B1')).toMatchObject({
      taken: [{ path: bench.at('1.jpg'), fault: null }],
      woken: ['T0001'],
    });
    expect(await held()).toMatchObject({ 'B0001:1': 1, 'B0001:3': 3 });
    if (touched) expect(Object.values(treeOf(join(dir, 'media')))).toContain(touched);
  });
});

it('a scan that the user turned is kept as the image by the advice of its refusal', async () => {
  const bench = await threeImages();
  await TOUCHES.turned(bench);
  const { next } = await bench.asHuman('media', 'view', 'B1:1');
  await bench.asHuman(
    ...next
      .find(({ operation }) => operation === 'media.add')
      .command.split(' ')
      .slice(1),
  );
  expect(await bench.asHuman('media', 'view', 'B1:1')).toMatchObject({ width: 80, height: 120 });
  expect(await bench.problems()).toEqual([]);
});

it('another picture may take the number of a scan that is gone, and one that is put back counts again', async () => {
  const { at, computer, asHuman, held } = await threeImages();
  for (const name of ['1.jpg', '2.jpg']) renameSync(at(name), join(computer.dir, `bin-${name}`));
  expect(await held()).toEqual({ 'B0001:3': 3 });
  await asHuman('media', 'add', put(join(computer.dir, '1.jpg'), await page(11)), '--recordset', 'B1');
  renameSync(join(computer.dir, 'bin-2.jpg'), at('2.jpg'));
  expect(await held()).toEqual({ 'B0001:1': 11, 'B0001:2': 2, 'B0001:3': 3 });
});

it('"Saved" is not said of a picture that another has replaced', async () => {
  const { computer, save } = await threeImages();
  await save(1, 11, { whenTaken: 'replace' });
  const words = ['media', 'add', put(join(computer.dir, '1.jpg'), await page(1)), '--recordset', 'B1'];
  expect((await computer.human(words)).stdout).not.toContain('Saved');
  expect((await computer.human([...words, '--json'])).json.taken).toEqual([]);
});

it("a user's files in views/ outlast the views, also one that they edited or copied", async () => {
  const { dir, asHuman } = await threeImages();
  const { path } = await asHuman('media', 'view', 'B1:1');
  copyFileSync(path, join(dir, 'views/B0001-1_copy.jpg'));
  put(path, Buffer.concat([readFileSync(path), Buffer.from('edited')]));
  put(join(dir, 'views/B0001-2.jpg'), await page(77));
  const theirs = treeOf(join(dir, 'views'));
  for (const name of Object.keys(theirs)) utimesSync(join(dir, 'views', name), 1, 1);

  for (let angle = 0; angle < 52; angle++)
    for (const image of ['B1:1', 'B1:2']) await asHuman('media', 'view', image, '--rotate', String(angle));
  expect(readdirSync(join(dir, 'views'))).toHaveLength(103);
  await asHuman('media', 'withdraw', 'B1:1-2');
  expect(treeOf(join(dir, 'views'))).toEqual(theirs);
});

describe('verify', () => {
  it('finds missing, changed and unrecorded files, passes over litter, and changes none', async () => {
    const bench = await threeImages();
    const { at, dir, computer, problems } = bench;
    const pdf = put(join(computer.dir, '5-6.pdf'), await scannedPdf([5, 6]));
    expect((await bench.asHuman('media', 'add', pdf, '--recordset', 'B1')).refused).toEqual([]);
    put(at('Thumbs.db'), 'x');
    expect(await computer.run(['verify'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('All 5 files'),
    });

    await TOUCHES.turned(bench);
    rmSync(at('2.jpg'));
    rmSync(at('3.jpg.json'));
    rmSync(at('originals'), { recursive: true });
    put(at('notes.txt'), 'mine');
    const before = treeOf(join(dir, 'media'));
    expect(await problems()).toEqual([
      'changed media/B0001/1.jpg',
      'missing media/B0001/2.jpg',
      'missing media/B0001/3.jpg.json',
      expect.stringMatching(/^missing media\/B0001\/originals\/5-6\./),
      'unrecorded media/B0001/notes.txt',
    ]);
    const answer = await computer.run(['verify', '--json']);
    expect([answer.code, answer.json.ok, answer.json.problems[0]]).toEqual([
      1,
      false,
      { code: 'changed', path: at('1.jpg'), recordset: 'B0001', image: '1' },
    ]);
    expect(treeOf(join(dir, 'media'))).toEqual(before);

    expect(await problems('--repair')).toHaveLength(4);
    expect(treeOf(join(dir, 'media'))).toMatchObject(before);
  });

  it.each([
    ['swapped', ({ swapFiles }) => swapFiles()],
    ['renamed', ({ at }) => renameSync(at('1.jpg'), at('1 Marie.jpg'))],
    [
      'renamed with their sidecars',
      ({ at }) => ['', '.json'].map((end) => renameSync(at(`1.jpg${end}`), at(`7.jpg${end}`))),
    ],
    [
      'dragged into another folder',
      ({ at }) => (put(at('../x/.keep')), renameSync(at('1.jpg'), at('../x/1.jpg'))),
    ],
  ])('--repair gives scans that were %s their names again, with or without a database', async (_, touch) => {
    for (const keepsDatabase of [true, false]) {
      const bench = await threeImages();
      touch(bench);
      if (!keepsDatabase) rmSync(join(bench.dir, 'research.db'));
      expect(await bench.problems('--repair')).toEqual([]);
      expect(picturesIn(bench.dir)).toEqual({ 'B0001/1.jpg': 1, 'B0001/2.jpg': 2, 'B0001/3.jpg': 3 });
      expectNamesAndSidecarsAgree(bench.dir);
    }
  });

  const recordsIn = ({ repos, recordsets, images }) => ({
    repos,
    recordsets: recordsets.map((book) => ({ ...book, author: null })),
    images: images.toSorted((one, other) => one.file.localeCompare(other.file)),
  });

  it.each([
    ['deleted', (file) => rmSync(file), 'missing'],
    ['emptied', (file) => put(file, ''), 'changed'],
    ['cut in half', (file) => put(file, readFileSync(file).subarray(0, 40_000)), 'changed'],
  ])(
    '--repair makes a database that was %s anew, with every book and image as it was',
    async (_, damage, code) => {
      const { computer, dir, save, asHuman } = await threeImages();
      await asHuman('repo', 'add', 'Fara', '--url', 'https://parish.example/', '--automation', 'manual');
      await asHuman('recordset', 'set', 'B1', '--repo', 'R1', '--offset', '2');
      await save(2, 22, { whenTaken: 'replace' });
      await save(4, 4, { numberedBy: 'claim' });
      await save(4, 44, { region: '0,0,60,40' });
      await asHuman('media', 'move', 'B1:3', 'B2:30');
      await asHuman('media', 'withdraw', 'B1:1');
      await asHuman('media', 'folio', 'B1:4', '2r');
      const before = recordsIn(await asHuman('export'));

      damage(join(dir, 'research.db'));
      const verify = async (...flags) =>
        (await computer.run(['verify', '--research', dir, '--json', ...flags], { cwd: computer.dir })).json;
      expect((await verify()).problems.map((problem) => problem.code)).toEqual([
        code,
        ...Array(6).fill('unrecorded'),
      ]);
      const repaired = await verify('--repair');
      expect(repaired).toMatchObject({ ok: true, checked: 4 });
      expect(existsSync(repaired.rebuilt.kept ?? '')).toBe(code === 'changed');
      const after = await asHuman('export');
      expect(after.name).toBe('Family');
      expect(recordsIn(after)).toEqual(before);
    },
  );

  it('after an older database was put back, no new book takes a folder, and --repair catches up', async () => {
    const { computer, dir, save, asHuman, held } = await threeImages();
    const older = readFileSync(join(dir, 'research.db'));
    await asHuman('recordset', 'add', 'Marriages');
    await save(7, 7, { book: 3 });
    await save(3, 33, { whenTaken: 'replace' });
    await asHuman('media', 'move', 'B1:1', 'B1:2', '--swap');
    const now = await held();

    // Another computer has never seen the newer one.
    const other = inProcessComputer();
    onTestFinished(other.remove);
    cpSync(dir, (other.cwd = join(other.dir, 'Family')), { recursive: true });
    put(join(other.cwd, 'research.db'), older);
    Object.assign(computer, { cwd: other.cwd, env: other.env });
    expect(await asHuman('recordset', 'add', 'Index')).toMatchObject({ id: 'B0004' });
    expect(await asHuman('verify', '--repair')).toMatchObject({ ok: true });
    expect(await held()).toEqual(now);
    expectNamesAndSidecarsAgree(other.cwd);
  });

  it('keeps apart two books that two computers gave one id', async () => {
    const { dir, asHuman, held } = await threeImages();
    const other = await filedResearch();
    await other.asHuman('recordset', 'set', 'B2', '--title', 'Marriages');
    await other.save(8, 8, { book: 2 });
    cpSync(join(other.dir, 'media/B0002'), join(dir, 'media/B0002'), { recursive: true });
    await asHuman('verify', '--repair');
    expect(await held()).toMatchObject({ 'B0003:8': 8 });
    expect((await asHuman('recordset', 'list')).map(({ title }) => title)).toEqual([
      'Baptisms',
      'Burials',
      'Marriages',
    ]);
  });

  it.each([1, 2, 3])(
    'finds the fixture of format %d sound, and rebuilds it from its sidecars',
    async (format) => {
      const computer = inProcessComputer();
      onTestFinished(computer.remove);
      for (const name of ['kept', 'lost'])
        cpSync(join(ROOT, `tests/fixtures/format-${format}/research`), join(computer.dir, name), {
          recursive: true,
        });
      rmSync(join(computer.dir, 'lost/research.db'));
      expect(await computer.ok('verify', '--research', 'kept')).toMatchObject({ ok: true });
      expect(await computer.ok('verify', '--research', 'lost', '--repair')).toMatchObject({ ok: true });
      const images = async (name) =>
        (await computer.ok('media', 'list', '--research', name)).map(
          ({ recordset, image, sha256, region, folio }) => [recordset, image, sha256, region, folio],
        );
      expect(await images('lost')).toEqual(await images('kept'));

      // A replaced image has the clean name there, and keeps it until the user asks.
      const paths = async () =>
        (await computer.ok('media', 'list', 'B1', '--all', '--research', 'kept'))
          .slice(0, 2)
          .map(({ path }) => basename(path));
      expect(await paths()).toEqual(['40.jpg', '40.v2.jpg']);
      await computer.ok('verify', '--research', 'kept', '--repair');
      expect(await paths()).toEqual([expect.stringMatching(/^was-40/), '40.jpg']);
    },
  );
});
