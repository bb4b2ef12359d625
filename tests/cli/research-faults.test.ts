import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { it } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { jpeg } from '../practice/saved-files.ts';
import { deskOf, SETTLED } from '../rig/desk.ts';
import { put, treeOf } from '../rig/files.ts';
import { inProcessComputer, settleFilesAtOnce } from '../rig/in-process.ts';

settleFilesAtOnce();

/** Two researches, in each of which a task waits and a file lies ready. */
async function twoResearches(onTestFinished) {
  const computer = inProcessComputer({ env: SETTLED });
  onTestFinished(computer.remove);
  const machine = new Machine(computer.home);
  const dirs = [];
  for (const name of ['Hurt', 'Sound']) {
    const desk = deskOf(Research.create(machine, join(computer.dir, name), name));
    await desk
      .wait({ images: `B${desk.book({ url: 'https://fara.example/1' })}:40-41` })
      .save('40.jpg', jpeg(1));
    desk.research.db.close();
    dirs.push(desk.research.dir);
  }
  machine.db.close();
  const waiting = async () => {
    const { groups, unreadable } = await computer.ok('waiting', '--all');
    return { in: groups.flatMap(({ tasks }) => tasks.map(({ research }) => research)).sort(), unreadable };
  };
  return { computer, dir: dirs[0], sound: dirs[1], file: join(dirs[0], 'research.db'), waiting };
}

function withSqlite(file, sql) {
  const db = new Libsql(file);
  db.exec(sql);
  db.close();
}

// The locked one comes first, so that the others run while its command waits for the lock.
it.concurrent(
  'a locked research says to try later, and then takes its files',
  async ({ expect, onTestFinished }) => {
    const { computer, dir, file } = await twoResearches(onTestFinished);
    const holder = new Libsql(file);
    holder.exec('BEGIN EXCLUSIVE');
    const locked = await computer.spawn(['media', 'add', '--inbox', '--waiting', '--json'], { cwd: dir });
    holder.exec('ROLLBACK');
    holder.close();
    expect([locked.code, locked.json.code]).toEqual([7, 'store-locked']);
    expect((await computer.ok('media', 'add', '--inbox', '--research', dir)).taken).toHaveLength(1);
  },
);

it.concurrent.for([
  ['overwritten', (file) => writeFileSync(file, 'not a database '.repeat(500)), 'store-damaged'],
  ['emptied', (file) => writeFileSync(file, ''), 'store-damaged'],
  ['cut', (file) => writeFileSync(file, readFileSync(file).subarray(0, 9000)), 'store-damaged'],
  ['of a newer version', (file) => withSqlite(file, 'PRAGMA user_version = 99'), 'store-newer'],
  [
    "another program's",
    (file) => (rmSync(file), withSqlite(file, 'CREATE TABLE people (name)')),
    'store-foreign',
  ],
])(
  'a research whose database is %s says so, is left untouched, and hides no other',
  async ([, hurt, code], { expect, onTestFinished }) => {
    const { computer, dir, sound, file, waiting } = await twoResearches(onTestFinished);
    hurt(file);
    const before = treeOf(dir);
    const result = await computer.spawn(['media', 'add', '--inbox', '--waiting', '--json'], { cwd: dir });
    expect([result.code, result.json]).toMatchObject([1, { code, message: expect.stringContaining(file) }]);
    expect((await computer.run(['init', 'Again', '--dir', dir, '--json'])).json.code).toBe('research-exists');
    expect(await waiting()).toMatchObject({ in: [sound], unreadable: [{ dir, code }] });
    expect(treeOf(dir)).toEqual(before);
  },
);

it.concurrent(
  'a moved or copied research works where it now is, with its images and folders',
  async ({ expect, onTestFinished }) => {
    const { computer, dir, sound, waiting } = await twoResearches(onTestFinished);
    await computer.ok(
      'media',
      'add',
      put(join(computer.dir, '41.jpg'), await jpeg(2)),
      '--recordset',
      'B1',
      '--research',
      dir,
    );
    const [moved, copy] = [join(computer.dir, 'Moved ě'), join(computer.dir, 'Copy')];
    cpSync(dir, copy, { recursive: true });
    renameSync(dir, moved);
    expect(await waiting()).toEqual({ in: [sound], unreadable: [] });

    const [image] = await computer.ok('media', 'list', '--research', moved);
    expect([image.path, readFileSync(image.path)]).toEqual([
      join(moved, 'media/B0001/41.jpg'),
      await jpeg(2),
    ]);
    expect((await waiting()).in).toEqual([moved, sound]);
    expect((await computer.ok('media', 'add', '--inbox', '--research', copy)).woken).toEqual(['T0001']);
    expect((await waiting()).in).toEqual([moved, sound]);
  },
);

it.concurrent(
  'a deleted research is named as gone, and is not made again',
  async ({ expect, onTestFinished }) => {
    const { computer, dir, sound, waiting } = await twoResearches(onTestFinished);
    rmSync(dir, { recursive: true });
    expect((await computer.run(['task', 'list', '--research', dir, '--json'])).json.code).toBe('no-research');
    expect(await waiting()).toEqual({ in: [sound], unreadable: [] });
    expect(() => treeOf(dir)).toThrow(/ENOENT/);
  },
);
