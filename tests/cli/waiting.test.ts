import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';
import { deskOf } from '../rig/desk.ts';
import { put, readJson } from '../rig/files.ts';
import { inProcessComputer, settleFilesAtOnce } from '../rig/in-process.ts';
import { readCsv } from '../rig/read-csv.ts';
import { until } from '../rig/until.ts';

const MZA = 'https://www.mza.cz/actapublica/matrika/detail/1';

settleFilesAtOnce();

/** A computer that works in a new research, and the test's own hand on that. */
function inNewResearch() {
  const computer = inProcessComputer();
  const machine = new Machine(computer.home);
  const research = Research.create(machine, join(computer.dir, 'Family'), 'Family');
  computer.cwd = research.dir;
  onTestFinished(() => {
    research.db.close();
    machine.db.close();
    computer.remove();
  });
  return { computer, ok: computer.ok, ...deskOf(research) };
}

describe('a task that needs images', () => {
  it('waits under its archive with a folder, shows what is missing, and returns when all are in', async () => {
    const { computer, ok } = inNewResearch();
    await ok('repo', 'add', 'Zemský archiv Brno', '--url', 'www.mza.cz');
    await ok('recordset', 'add', 'Lhota: N/O 1784?', '--repo', 'r1', '--url', MZA);
    expect(await ok('task', 'add', 'The baptism of Marie', '--where', 'B1')).toMatchObject({
      id: 'T0001',
      state: 'open',
    });
    const { state, folder } = (await computer.agent('task', 'wait', 't1', '--images', 'B1:', '40–41')).json;
    expect([state, folder]).toEqual(['waiting', join(computer.cwd, 'inbox', 'B0001 Lhota N O 1784')]);

    put(join(folder, '40.jpg'), await jpeg(40));
    expect(await ok('media', 'add', '--inbox', '--waiting')).toMatchObject({
      taken: [{ recordset: 'B0001', image: '40' }],
      refused: [],
      woken: [],
    });
    expect((await ok('waiting')).groups).toMatchObject([
      {
        name: 'Zemský archiv Brno',
        missing: 1,
        tasks: [{ task: 'T0001', saved: ['40'], missing: ['41'], folder }],
      },
    ]);
    expect((await computer.run(['waiting'])).stdout).toMatch(/1 of 2 images[^]*Missing: 41/);
    expect(
      (await computer.run(['waiting'], { env: { LANG: 'cs_CZ.UTF-8' }, cwd: computer.dir })).stdout,
    ).toMatch(/Chybí: 41/);

    put(join(folder, 'download.jpg'), await jpeg(41));
    // A process of its own has the real clock, and so waits for the file to settle.
    const { json } = await computer.spawn(['media', 'add', '--inbox', '--waiting', '--json']);
    expect(json.woken).toEqual(['T0001']);
    expect(await ok('task', 'show', 'T1')).toMatchObject({
      state: 'open',
      wait: null,
      notes: [{ text: 'The images are in: B0001:40-41.' }],
    });
    expect(readFileSync((await ok('media', 'list', 'B1'))[1].path)).toEqual(await jpeg(41));
    expect(readdirSync(folder)).toEqual([]);
    expect(await ok('task', 'wait', 'T1', '--images', 'B1:40')).toMatchObject({ state: 'open' });
  });

  it("returns meanwhile on the human's answer, or on a permission", async () => {
    const { computer, ok, book, wait } = inNewResearch();
    book({ url: MZA });
    const [answered, permitted] = [wait({ images: 'B1:40' }), wait({ images: 'B1:41' })];
    expect((await computer.human(['task', 'wake', 'T1', '--answer', 'The book is not online.'])).code).toBe(
      0,
    );
    expect([answered.state(), permitted.state()]).toEqual(['open', 'waiting']);
    expect((await ok('task', 'show', 'T1')).notes).toMatchObject([
      { origin: 'terminal', text: 'The human answered: The book is not online.' },
    ]);
    await computer.human(['allow', 'archive', 'mza.cz', '--way', 'browser']);
    expect(permitted.state()).toBe('open');
  });
});

it('an agent cannot answer, end a wait without numbers, or get past a page check', async () => {
  const { computer, book, wait } = inNewResearch();
  book();
  const tasks = [wait({ images: 'B1:40' }), wait({ images: 'B1' }), wait({ check: MZA })];
  const tries = [
    ['wake', 'T1', '--answer', 'Not online.'],
    ['wake', 'T2'],
    ['wake', 'T3'],
    ['done', 'T3'],
    ['wait', 'T3', '--kind', 'web'],
  ];
  for (const words of tries) expect((await computer.agent('task', ...words)).code, words.join(' ')).toBe(4);
  expect(tasks.map((task) => task.state())).toEqual(['waiting', 'waiting', 'waiting']);
  expect((await computer.agent('task', 'wake', 'T1')).json.state).toBe('open');
  await computer.human(['task', 'done', 'T3']);
  expect(tasks[2].state()).toBe('done');
});

it('an archive becomes allowed by the human, and stricter by anyone', async () => {
  const { computer, ok } = inNewResearch();
  const added = await computer.agent(
    'repo',
    'add',
    'Fara',
    '--url',
    'fara.example',
    '--automation',
    'allowed',
  );
  expect(added.json).toMatchObject({ id: 'R0001', automation: 'allowed', tier: 'unknown' });
  await computer.human(['repo', 'set', 'R1', '--automation', 'allowed']);
  expect(await ok('repo', 'list')).toMatchObject([{ tier: 'allowed' }]);
  await computer.agent('repo', 'set', 'R1', '--automation', 'manual');
  expect((await computer.agent('repo', 'set', 'R1', '--automation', 'allowed')).json.tier).toBe('manual');
});

it("tomorrow's agent sees what was read in the task's book, and with what outcome", async () => {
  const { ok, book } = inNewResearch();
  book();
  await ok('task', 'add', 'Marie', '--where', 'B1');
  await ok(
    'search',
    'add',
    'Horák',
    '--result',
    'negative',
    '--task',
    'T1',
    '--images',
    'B1:140-142',
    '--note',
    'faded',
  );
  await ok('task', 'note', 'T1', 'Try the next parish.');
  expect(await ok('task', 'done', 'T1', '--result', 'Not here.')).toMatchObject({
    state: 'done',
    result: 'Not here.',
  });
  await ok('task', 'add', 'Her brother', '--where', 'B1');
  const read = { id: 'Q0001', result: 'negative', images: ['140', '141', '142'], note: 'faded' };
  expect((await ok('task', 'show', 'T2')).searches).toMatchObject([read]);
  expect(await ok('search', 'list', '--task', 'T1')).toMatchObject([read]);
  expect(await ok('task', 'list', '--state', 'open')).toMatchObject([{ id: 'T0002' }]);
});

it('bad input gives one line with the next step, and changes nothing', async () => {
  const { computer, book, wait, research } = inNewResearch();
  book();
  wait({ images: 'B1:40' });
  const before = readFileSync(research.path('research.db'));
  const cases = [
    ['task show T9', 1, /no task T0009.*strom task list/],
    ['task wait T1 --images B7:1', 1, /no book B0007.*strom recordset list/],
    ['task wait T1 --images B1:45-40', 2, /backwards/],
    ['task wait T1', 2, /Say what the task waits for/],
    ['task add x --where B1,B7', 1, /no book B0007/],
    ['repo add X --url ftp://x', 1, /not a web address/],
    ['recordset set B1 --count many', 2, /whole number/],
    ['media add a.jpg b.jpg --recordset B1 --image 40', 2, /2 files, but --image names 1/],
    ['cite B1:57', 1, /not in this research.*strom media list/],
  ];
  for (const [line, code, words] of cases) {
    const result = await computer.run(line.split(' '));
    expect([result.code, result.stdout, result.stderr.trim().split('\n')], line).toEqual([
      code,
      '',
      [expect.stringMatching(words)],
    ]);
  }
  expect(readFileSync(research.path('research.db')).equals(before)).toBe(true);
});

it('a path of the wrong kind is named in words, with the next step', async () => {
  const { computer, book, wait, research } = inNewResearch();
  book();
  wait({ kind: 'family' });
  for (const file of ['file', 'inbox/B0001 Baptisms', 'out/images.csv/x', 'empty/.DS_Store'])
    put(research.path(file));
  symlinkSync('nowhere', research.path('link'));
  const cases = [
    ['init X --dir file/below', /file is a file, not a folder\. Move it away/],
    ['export --to link', /link cannot be written: there is no such file or folder\. Check/],
    ['export --to out --replace', /images\.csv is in the way.*Choose another/],
    ['web fetch a.example --to file', /file is a file, not a folder/],
    ['web config --folder file', /file is a file, not a folder/],
    ['task wait T1 --images B1:1', /Baptisms is a file, not a folder/],
    ['media add empty --recordset B1', /no files in .*empty\. Name the folder/],
  ];
  for (const [line, words] of cases)
    expect((await computer.run(line.split(' '))).stderr, line).toMatch(words);
  expect(readdirSync(research.path('out'))).toEqual(['images.csv']);
});

it('files that are named are copied in, replaced on request, and cited', async () => {
  const { computer, ok, book, archive, bytesOf } = inNewResearch();
  book({
    archive: archive('Matricula', 'https://data.matricula-online.eu/'),
    url: 'https://data.matricula-online.eu/de/passau/001/',
  });
  const files = [
    put(join(computer.dir, 'b.pdf'), await scannedPdf([1, 2])),
    put(join(computer.dir, 'a.jpg'), await jpeg(3)),
  ];
  const words = ['media', 'add', ...files, 'absent.jpg', '--recordset', 'B1', '--image', '57,12,13'];
  expect((await computer.human([...words, '--json'])).json).toMatchObject({
    taken: [{ image: '57' }, { image: '58' }, { image: '12' }],
    refused: [{ code: 'absent' }],
  });
  expect(files.filter(existsSync)).toEqual(files);

  const sharper = put(join(computer.dir, 'new', '57.jpg'), await jpeg(4));
  expect((await ok('media', 'add', sharper, '--recordset', 'B1')).refused).toMatchObject([
    { file: sharper, code: 'number-taken' },
  ]);
  const replacing = ['media', 'add', join(computer.dir, 'new'), '--recordset', 'B1', '--replace', '--json'];
  const [{ path }] = (await computer.human(replacing)).json.taken;
  expect([basename(path), bytesOf('57')]).toEqual(['57.jpg', await jpeg(4)]);
  expect([(await ok('media', 'list')).length, (await ok('media', 'list', '--all')).length]).toEqual([3, 4]);

  await ok('media', 'folio', 'B1:57', '28v');
  await ok(
    'recordset',
    'set',
    'B1',
    '--call-number',
    'Pa 1',
    '--place',
    'Zwiesel',
    '--years',
    '1784-1812',
    '--offset',
    '-2',
  );
  const { text, date } = await ok('cite', 'B1:57');
  expect(text).toBe(
    `Matricula, Baptisms, Pa 1, Zwiesel, 1784-1812, image 57, fol. 28v, https://data.matricula-online.eu/de/passau/001/?pg=55 (accessed ${date}).`,
  );
  expect(readJson(`${path}.json`).citation).toBe(text);
});

it('a title with markup, a formula or escape codes stays text in folders, terminals and exports', async () => {
  const { computer, ok, book, wait, research } = inNewResearch();
  const title = '=cmd|"/c x"!A1 <b>../../Třeboň</b>\x1b[2J\x9b31m\u202e';
  book({ title });
  const task = wait({ images: 'B1:40-41', on: title }, { what: title });
  expect(readdirSync(research.path('inbox'))).toEqual(['B0001 =cmd c x !A1 b .. .. Třeboň b [2J 31m']);
  await ok('media', 'add', put(join(computer.dir, '40.jpg'), await jpeg(1)), '--recordset', 'B1');
  await task.save('x\x1b[2J.jpg', '');

  for (const line of [
    'media add --inbox',
    'waiting',
    'task show T1',
    'task list',
    'recordset list',
    'cite B1:40',
  ]) {
    const { stdout } = await computer.run(line.split(' '));
    expect(stdout, line).toContain('\ufffd[2J');
    expect(stdout.replaceAll('\n', ''), line).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect((await computer.terminal(['export', '--format', 'csv'])).stdout).toContain('\ufffd[2J');

  const { paths } = await ok('export', '--to', 'out');
  const whole = {
    format: 1,
    name: 'Family',
    recordsets: [{ title }],
    tasks: [{ state: 'waiting' }],
    images: [{ file: 'media/B0001/40.jpg' }],
  };
  expect([readJson(paths[0]), await ok('export')]).toMatchObject([whole, whole]);
  const [headings, row] = readCsv(readFileSync(paths[1], 'utf8'));
  expect(row[headings.indexOf('book')]).toBe(`'${title}`);
  expect((await computer.run(['export', '--to', 'out', '--json'])).json.code).toBe('file-exists');
  book({ title: 'Burials' });
  await ok('export', '--to', 'out', '--replace');
  expect(readJson(paths[0]).recordsets).toHaveLength(2);
});

it('the menu in the terminal opens the folder and takes an answer', async () => {
  const { computer, book, wait } = inNewResearch();
  book();
  const task = wait({ images: 'B1:40-41' });
  const opened = join(computer.dir, 'opened');
  for (const opener of ['xdg-open', 'open'])
    put(join(computer.dir, 'bin', opener), `#!/bin/sh\nprintf %s "$1" > '${opened}'\n`, 0o755);
  const menu = computer.terminal(['waiting'], {
    env: { PATH: `${join(computer.dir, 'bin')}:${computer.env.PATH}` },
  });
  onTestFinished(() => menu.child.kill());
  let screen = '';
  menu.child.stdout.on('data', (text) => (screen += text));
  async function on(words, keys) {
    // The menu breaks its lines where it likes.
    await until(
      () => stripVTControlCharacters(screen).replace(/[\s│]/g, '').includes(words.replaceAll(' ', '')),
      words,
    );
    screen = '';
    menu.child.stdin.write(keys);
  }
  await on('Leave', '\r');
  await on('Open folder (0 of 2 images)', '\r');
  await on('Leave', '\r');
  expect(readFileSync(opened, 'utf8')).toBe(task.folder);
  await on('Back', '\x1b[B\x1b[B\r');
  await on('Your answer', 'Not online\r');
  expect((await menu).code).toBe(0);
  expect(task.state()).toBe('open');
});
