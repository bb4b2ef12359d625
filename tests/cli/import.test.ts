import {
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { bashCommands } from '../../native-host/agent/detours/bash-commands.ts';
import { planImport } from '../../native-host/scans/collection/import-plan.ts';
import { importPlanned } from '../../native-host/scans/collection/importing.ts';
import { sha256Of } from '../../native-host/scans/intake/sha256.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';
import { ROOT } from '../rig/computer.ts';
import { causes, scratchDesk } from '../rig/desk.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';

const SAVED = new Date('2011-08-15T12:00:00Z');

/** `files` gives for each path a seed, or its bytes. */
async function withCollection(files) {
  const computer = inProcessComputer();
  onTestFinished(computer.remove);
  const research = await computer.startResearch();
  const root = join(computer.dir, 'Rodokmen');
  async function save(more) {
    for (const [name, content] of Object.entries(more))
      utimesSync(
        put(join(root, name), await (typeof content === 'number' ? jpeg(content) : content)),
        SAVED,
        SAVED,
      );
  }
  await save(files);
  const human = async (...words) => (await computer.human([...words, '--json'])).json;
  /** By title: each book's numbers with the files that they came from. */
  async function books() {
    const images = await human('media', 'list');
    return (await human('recordset', 'list')).map(({ id, title }) => [
      title,
      images
        .filter(({ recordset }) => recordset === id)
        .map(({ image, source }) => `${image} ${source.file}`),
    ]);
  }
  return {
    computer,
    research,
    root,
    save,
    human,
    books,
    imported: (...more) => human('import', root, ...more),
  };
}

const stateOf = (dir) =>
  readdirSync(dir, { recursive: true }).map((name) => {
    const stats = statSync(join(dir, name));
    return [name, stats.mtimeMs, stats.isFile() && sha256Of(readFileSync(join(dir, name)))];
  });

const FAMILY = {
  'Lhota/Births/CZ_SOA_77_0001.jpg': 1,
  'Lhota/Births/CZ_SOA_77_0002.jpg': 2,
  'Lhota/Births/CZ_SOA_77_0003.jpg': 3,
  'Lhota/Births/CZ_SOA_77_0003b.jpg': 4,
  'Lhota/Births/notes.txt': 'Seen in 2011',
  'Lhota/Births/Thumbs.db': 'x',
  'Ves/Births/40.jpg': 5,
  'Ves/Births/41-42.pdf': scannedPdf([6, 7]),
  'Ves/Births/1790.jpg': 8,
  'Ves/Births/43.jpg': '',
  'Papers/1801 krest Marie.jpg': 9,
  'Papers/letter.pdf': scannedPdf([10, 11]),
  'Papers/Marie in Ves.jpg': 5,
  'IMG_2041.jpg': 12,
};
const BOOKS = [
  ['Documents', ['1 IMG_2041.jpg', '2 1801 krest Marie.jpg', '3 letter.pdf', '4 letter.pdf']],
  ['Lhota / Births', ['1 CZ_SOA_77_0001.jpg', '2 CZ_SOA_77_0002.jpg', '3 CZ_SOA_77_0003.jpg']],
  ['Ves / Births', ['40 40.jpg', '41 41-42.pdf', '42 41-42.pdf']],
];

test('the plan changes nothing, and the import does as it shows', async () => {
  const { research, root, imported, books, human } = await withCollection(FAMILY);
  const before = [stateOf(root), stateOf(research)];
  const plan = await imported('--dry-run');
  expect([stateOf(root), stateOf(research)]).toEqual(before);
  expect(plan.books).toMatchObject([
    { folder: 'Rodokmen', kind: 'documents', recordset: null, files: 1 },
    { folder: 'Rodokmen/Lhota/Births', kind: 'book', images: '1-3', inDoubt: 1 },
    { folder: 'Rodokmen/Papers', kind: 'documents', files: 2 },
    { folder: 'Rodokmen/Ves/Births', kind: 'book', images: '40-42', inDoubt: 1 },
  ]);
  expect([causes({ refused: plan.doubts }), causes(plan), plan.passedOver]).toEqual([
    { 'CZ_SOA_77_0003b.jpg': 'inserted-leaf', '1790.jpg': 'year' },
    { '43.jpg': 'empty', 'Marie in Ves.jpg': 'in-twice' },
    [join(root, 'Lhota/Births/notes.txt')],
  ]);

  expect(await imported()).toMatchObject({ filed: 10, refused: plan.refused });
  expect([await books(), stateOf(root)]).toEqual([BOOKS, before[0]]);
  const images = await human('media', 'list');
  expect(
    new Set(
      images.map(({ path, source, confirmed }) => [statSync(path).mtimeMs, source.saved, confirmed].join()),
    ),
  ).toEqual(new Set([[+SAVED, SAVED.toISOString(), true].join()]));
  expect([(await human('cite', 'B1:4')).text, (await human('cite', 'B3:40')).text]).toEqual([
    'Documents, Rodokmen/Papers/letter.pdf, page 2 (file dated 2011-08-15).',
    'Ves / Births, image 40 (file dated 2011-08-15).',
  ]);
});

test('the human sees the plan and answers, nobody else can, and its advice works', async () => {
  const { computer, root, books, human } = await withCollection(FAMILY);
  expect((await computer.agent('import', root)).json.code).toBe('needs-human');
  const no = await computer.human(['import', root], { input: '\n' });
  expect([no.code, await books()]).toEqual([1, []]);
  expect(no.stdout).toMatch(
    /Lhota\/Births +new: Lhota \/ Births +3 +0 +1 +1-3[^]*in doubt \(2\)[^]*0003b\.jpg[^]*\[y\/N\]/,
  );
  const yes = await computer.human(['import', root], { input: 'y\n' });
  expect(await books()).toEqual(BOOKS);
  await human(...bashCommands(/names are right: (.*0003b.*)/.exec(yes.stdout)[1])[0].words.slice(1));
  expect((await books())[1][1].at(-1)).toBe('3b CZ_SOA_77_0003b.jpg');
});

test('a second import files only what is new, also after the collection has moved', async () => {
  const { computer, root, imported, books, human, save } = await withCollection(FAMILY);
  await imported();
  expect([(await imported()).filed, await books()]).toEqual([0, BOOKS]);
  await save({ 'Ves/Births/44.jpg': 13, 'Papers/will.jpg': 14, 'Best/40.jpg': 5, 'Best/17.jpg': 15 });
  renameSync(root, join(computer.dir, 'Moved'));
  expect((await human('import', join(computer.dir, 'Moved'))).filed).toBe(3);
  expect(await books()).toEqual([
    ['Documents', [...BOOKS[0][1], '5 will.jpg']],
    BOOKS[1],
    ['Ves / Births', [...BOOKS[2][1], '44 44.jpg']],
    ['Best', ['17 17.jpg']],
  ]);
});

test('a second import undoes no mending, and brings back a deleted copy or a removed book', async () => {
  const { imported, books, human } = await withCollection({
    'A/1.jpg': 1,
    'A/2.jpg': 2,
    'A/3.jpg': 3,
    'B/1.jpg': 4,
  });
  await imported();
  await human('media', 'move', 'B1:1', 'B1:9');
  await human('media', 'withdraw', 'B1:2');
  const { path } = (await human('media', 'list', 'B1')).find(({ image }) => image === '3');
  rmSync(path);
  await human('recordset', 'remove', 'B2', '--with-images');
  expect(await imported()).toMatchObject({ filed: 2, refused: [] });
  expect([await books(), readFileSync(path)]).toEqual([
    [
      ['A', ['3 3.jpg', '9 1.jpg']],
      ['B', ['1 1.jpg']],
    ],
    await jpeg(3),
  ]);
});

test('other scans at the same path are another book', async () => {
  const { root, imported, books, save } = await withCollection({ '1.jpg': 1 });
  await imported();
  rmSync(root, { recursive: true });
  await save({ '2.jpg': 2 });
  await imported();
  expect(await books()).toEqual([
    ['Rodokmen', ['1 1.jpg']],
    ['Rodokmen', ['2 2.jpg']],
  ]);
});

test("a scanner's count is not guessed at, and the human says what it is", async () => {
  const series = (folder, first) =>
    Array.from({ length: 10 }, (_, index) => [`${folder}/scan_${index + 1}.jpg`, first + index]);
  const { imported, human } = await withCollection(
    Object.fromEntries([...series('Book', 0), ...series('Letters', 20)]),
  );
  expect(await imported()).toMatchObject({ filed: 0, doubts: Array(20).fill({ code: 'no-number' }) });
  expect((await imported('--by-names', '--documents', 'Letters')).books).toMatchObject([
    { recordset: 'B0001', images: '1-10' },
    { kind: 'documents', files: 10 },
  ]);
  expect(await human('cite', 'B1:10')).toMatchObject({ numberedBy: 'human' });
});

test('blank leaves go in, one picture under two numbers does not, and a ZIP is opened', async () => {
  const blank = sharp({ create: { width: 120, height: 80, channels: 3, background: 'white' } })
    .jpeg()
    .toBuffer();
  const zip = zipSync({ '6.jpg': await jpeg(6), '7.jpg': await jpeg(7) });
  const { imported, books, root } = await withCollection({
    ...{ 'A/1.jpg': blank, 'A/2.jpg': blank, 'A/3.jpg': 3, 'A/4.jpg': 3, 'A/5.jpg': 5, 'A/5 (1).jpg': 5 },
    ...{ 'A/more.zip': zip, 'B/1.jpg': blank, 'B/2.jpg': 8 },
  });
  symlinkSync(root, join(root, 'A', 'loop'));
  expect(causes(await imported())).toEqual({
    '3.jpg': 'duplicate',
    '4.jpg': 'duplicate',
    '5 (1).jpg': 'in-twice',
    loop: 'link',
  });
  const expected = [
    ['A', ['1 1.jpg', '2 2.jpg', '5 5.jpg', '6 6.jpg', '7 7.jpg']],
    ['B', ['1 1.jpg', '2 2.jpg']],
  ];
  expect([await books(), (await imported()).filed, await books()]).toEqual([expected, 0, expected]);
});

test('media add gives a document the next number, once', async () => {
  const { imported, human, books, computer } = await withCollection({ 'will.jpg': 1 });
  await imported();
  const path = put(join(computer.dir, '40.jpg'), await jpeg(2));
  for (let time = 0; time < 2; time++) await human('media', 'add', path, '--recordset', 'B1');
  expect(await books()).toEqual([['Documents', ['1 will.jpg', '2 40.jpg']]]);
});

test('a research is not imported into itself, and a wrong path is named', async () => {
  const { computer, research, root, human, imported } = await withCollection({ '1.jpg': 1 });
  await imported();
  expect((await human('import', computer.dir, '--dry-run')).passedOver).toContain(research);
  for (const [words, message] of [
    [[join(research, 'media')], /one of its own folders/],
    [[join(root, '1.jpg')], /is a file/],
    [[join(root, 'gone')], /There is no folder/],
    [[join(computer.dir, 'Rodokmen'), '--documents', '..'], /is not in/],
  ])
    expect((await human('import', ...words)).message).toMatch(message);
});

test('a file that has changed since the plan is not filed', async () => {
  const { dir, research, held } = scratchDesk();
  for (const seed of [1, 2]) put(join(dir, 'Book', `${seed}.jpg`), await jpeg(seed));
  const plan = await planImport(research, join(dir, 'Book'), {
    byNames: false,
    documents: [],
    onProgress() {},
  });
  put(join(dir, 'Book', '2.jpg'), await jpeg(3));
  expect([causes(await importPlanned(research, plan, () => {})), held()]).toEqual([
    { '2.jpg': 'not-as-shown' },
    ['1'],
  ]);
});

test('an import that is killed goes on, and makes nothing twice', async () => {
  const { computer, research, root, imported, books } = await withCollection(FAMILY);
  const empty = join(computer.dir, 'empty');
  cpSync(research, empty, { recursive: true });
  const files = () =>
    readdirSync(join(research, 'media'), { recursive: true })
      .filter((name) => !name.startsWith('.incoming'))
      .sort();
  const NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, 'tests/rig/disk-faults.cjs'))}`;
  const withFault = (FAULT, FAULT_AT) =>
    computer.terminal(['import', root, '--json'], { env: { NODE_OPTIONS, FAULT, FAULT_AT } });
  const steps = (await withFault('count')).stdout.split('"takesRoom"').length - 1;
  const undisturbed = files();
  expect([steps > 50, await books()]).toEqual([true, BOOKS]);

  const stride = Math.ceil(steps / Number(process.env.KILLS ?? 8));
  for (let at = 3; at < steps; at += stride) {
    rmSync(research, { recursive: true });
    cpSync(empty, research, { recursive: true });
    // The computer has seen a later database there.
    expect((await computer.human(['doctor', '--keep', 'research.db', '--research', research])).code).toBe(0);
    expect((await withFault('kill', String(at))).stdout).not.toContain('"filed"');
    await imported();
    expect([await books(), files()], `killed at step ${at}`).toEqual([BOOKS, undisturbed]);
  }
}, 600_000);
