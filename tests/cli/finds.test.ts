import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scan } from '../practice/scans.ts';
import { filedResearch } from '../rig/filed-research.ts';

const BAPTISM = ['--event', 'baptism', '--person', 'Jan Horák', 'Otec: Josef  Horák = Josephus Horak'];
const LINES = ['--region', 'pct:10,25,50,25'];

/** An agent's find on image 14, whose scan has 120 × 80 pixels. */
async function found(...more) {
  const bench = await filedResearch();
  const { path } = await bench.save(14);
  await bench.asHuman('task', 'add', 'Find Jan', '--where', 'B1');
  const find = await bench.asAgent('find', 'add', 'B1:14', '--task', 'T1', ...BAPTISM, ...LINES, ...more);
  return { ...bench, find, file: join(bench.dir, path), shown: () => bench.asAgent('find', 'show', 'F1') };
}

test('a find keeps what was read, is unconfirmed, and reaches the task and the export', async () => {
  const more = ['--date', '2. 3. 1801', '--second-date', '1.3.1801', '--place', 'Lhota', '--house', '12'];
  const { find, asAgent } = await found(...more, '--transcript', 'Joannes\r\nfilius', '--doubt', 'faded');
  expect(find).toMatchObject({
    ...{ id: 'F0001', task: 'T0001', recordset: 'B0001', image: '14', region: '12,20,60,20' },
    ...{ date: '1801-03-02', secondDate: '1801-03-01', place: 'Lhota', house: '12', confirmed: false },
    people: [
      { name: 'Jan Horák', role: null, principal: true },
      { name: 'Josef Horák', role: 'father', written: 'Josephus Horak', principal: false },
    ],
    transcript: 'Joannes\nfilius',
    citation: expect.stringContaining('N 12, image 14, region 12,20,60,20'),
  });
  expect([(await asAgent('task', 'show', 'T1')).finds, (await asAgent('export')).finds]).toEqual([
    [find],
    [find],
  ]);
  expect(await asAgent('find', 'list', '--text', 'HORAK joannes')).toEqual([find]);
  expect(await asAgent('find', 'list', '--text', 'horak anna')).toEqual([]);
});

test('the same find again is not a second one', async () => {
  const { asAgent } = await found();
  expect((await asAgent('find', 'add', 'B1:14', ...BAPTISM, ...LINES)).id).toBe('F0001');
  expect((await asAgent('find', 'add', 'B1:14', ...BAPTISM, '--region', '0,0,9,9')).id).toBe('F0002');
});

test.each([
  [['B1:15', ...BAPTISM], 'not-found', 'not saved'],
  [['B1:14', ...BAPTISM, '--date', '02/03/1801'], 'usage', 'two dates'],
  [['B1:14', ...BAPTISM, '--region', '100,0,50,10'], 'bad-region', '120 × 80'],
  [['B1:14', ...BAPTISM, '--task', 'T9'], 'not-found', 'T0009'],
  [['B1:14', '--event', 'baptism', '--person', 'father:'], 'usage', 'name is empty'],
  [['B1:14', '--event', 'marriage', '--person', 'Jan', '--second-date', '1801'], 'usage', 'second date'],
])('%j is refused', async (words, code, message) => {
  const { asAgent } = await found();
  expect(await asAgent('find', 'add', ...words)).toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
  expect(await asAgent('find', 'list')).toHaveLength(1);
});

test('only the human judges, and then the find and its image are theirs', async () => {
  const { asAgent, asHuman, shown } = await found();
  expect(await asAgent('find', 'set', 'F1', '--date', '1801')).toMatchObject({ date: '1801' });
  for (const verdict of ['confirm', 'reject'])
    expect((await asAgent('find', verdict, 'F1')).code).toBe('needs-human');
  expect(await asHuman('find', 'confirm', 'F1')).toMatchObject({ confirmed: true });
  for (const line of [
    'find set F1 --date 1802',
    'find remove F1',
    'media withdraw B1:14',
    'media move B1:14 B1:15',
    'undo',
    'recordset remove B1 --with-images',
  ])
    expect((await asAgent(...line.split(' '))).code, line).toBe('needs-human');
  expect(await asHuman('find', 'set', 'F1', '--date', '')).toMatchObject({ date: null, confirmed: true });
  await asHuman('undo');
  await asHuman('undo');
  expect(await shown()).toMatchObject({ date: '1801', confirmed: false });
});

test('a rejection reopens the task with the remark, and an undo takes all of it back', async () => {
  const { asAgent, asHuman } = await found();
  await asAgent('task', 'done', 'T1', '--result', 'Found');
  const before = await asAgent('task', 'show', 'T1');
  expect(await asHuman('find', 'reject', 'F1', '--remark', 'It is Hořák')).toMatchObject({
    rejected: true,
    reopened: 'T0001',
  });
  const { state, notes } = await asAgent('task', 'show', 'T1');
  expect([state, notes.at(-1).text]).toEqual(['open', expect.stringMatching(/F0001.*It is Hořák/)]);
  await asHuman('undo');
  expect(await asAgent('task', 'show', 'T1')).toEqual(before);
});

test('a removed find comes back by undo, and its id is never given again', async () => {
  const { asAgent, find, shown } = await found();
  const { change } = await asAgent('find', 'remove', 'F1');
  expect((await asAgent('find', 'add', 'B1:14', ...BAPTISM, ...LINES)).id).toBe('F0002');
  await asAgent('undo', change);
  expect(await shown()).toEqual(find);
});

test('it follows its picture to another number and book, also in a swap', async () => {
  const { asAgent, save, shown } = await found();
  await save(15);
  await asAgent('media', 'move', 'B1:14', 'B1:15', '--swap');
  expect(await shown()).toMatchObject({ image: '15', changed: false, imageConfirmed: false });
  await asAgent('media', 'move', 'B1:15', 'B2:3');
  expect(await shown()).toMatchObject({
    recordset: 'B0002',
    image: '3',
    citation: expect.stringContaining('Burials'),
  });
});

test('it stays confirmed, with the same lines, on a sharper copy', async () => {
  const { asAgent, asHuman, save } = await filedResearch();
  const level = async (at, width) =>
    save(14, 14, {
      bytes: scan(14, 1200, 800).jpeg(width),
      whenTaken: 'replace',
      level: at,
      levels: 2,
      fullSize: { width: 1200, height: 800 },
    });
  await level(1, 600);
  await asAgent('find', 'add', 'B1:14', ...BAPTISM, ...LINES);
  await asHuman('find', 'confirm', 'F1');
  expect((await level(2, 1200)).width).toBe(1200);
  expect(await asAgent('find', 'show', 'F1')).toMatchObject({
    region: '120,200,600,200',
    confirmed: true,
    changed: false,
  });
});

test('another picture in its place flags it, until it is rested on that one and confirmed anew', async () => {
  const { asHuman, save, shown } = await found();
  await asHuman('find', 'confirm', 'F1');
  await save(14, 14, { bytes: scan(7, 1200, 800).jpeg(), whenTaken: 'replace' });
  expect(await shown()).toMatchObject({
    changed: true,
    confirmed: false,
    citation: expect.stringContaining('unconfirmed'),
  });
  expect((await asHuman('find', 'confirm', 'F1')).code).toBe('image-changed');
  expect(await asHuman('find', 'set', 'F1', '--image', 'B1:14')).toMatchObject({
    changed: false,
    confirmed: false,
    region: '120,200,600,200',
  });
});

test('it is flagged while its image is withdrawn, or its file is another', async () => {
  const { asAgent, asHuman, shown, file } = await found();
  await asAgent('media', 'withdraw', 'B1:14');
  expect((await shown()).changed).toBe(true);
  await asAgent('media', 'restore', 'B1:14');
  const bytes = readFileSync(file);
  writeFileSync(file, await scan(7, 120, 80).jpeg());
  expect([(await asHuman('find', 'confirm', 'F1')).code, (await shown()).changed]).toEqual([
    'file-changed',
    true,
  ]);
  writeFileSync(file, bytes);
  expect((await shown()).changed).toBe(false);
});

test('a conflicted copy of the database is told by the finds that only one of the two has', async () => {
  const { asAgent, dir } = await found();
  const [ours, earlier] = [join(dir, 'research.db'), join(dir, '..', 'earlier')];
  copyFileSync(ours, earlier);
  await asAgent('find', 'add', 'B1:14', '--event', 'other', '--person', 'Ludmila');
  copyFileSync(earlier, join(dir, 'research (conflicted copy).db'));
  rmSync(earlier);
  expect(JSON.stringify(await asAgent('find', 'list'))).toMatch(/finds \\"Ludmila/);
});
