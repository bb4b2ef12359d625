import { copyFileSync, cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { bashCommands } from '../../native-host/agent/detours/bash-commands.ts';
import { doubtsAbout } from '../../native-host/research/doubts.ts';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { commandLine } from '../../policy/advice.ts';
import { jpeg } from '../practice/saved-files.ts';
import { computerForTest } from '../rig/backups.ts';
import { put, treeOf } from '../rig/files.ts';
import { settleFilesAtOnce } from '../rig/in-process.ts';

settleFilesAtOnce();

const DROPBOX = "research (Anna's conflicted copy 2026-03-01).db";

/** A research that two computers have, each in a folder of its own. The tests are the syncing program. */
async function shared() {
  const [desk, laptop] = [computerForTest(), computerForTest()];
  const dir = await desk.startResearch();
  await desk.ok('recordset', 'add', 'Births');
  cpSync(dir, (laptop.cwd = join(laptop.dir, 'Family')), { recursive: true });
  const [here, there] = [dir, laptop.cwd].map((folder) => join(folder, 'research.db'));
  const tasks = async (computer = desk) => (await computer.ok('task', 'list')).map(({ what }) => what);
  return { desk, laptop, dir, here, there, tasks };
}

async function wentApart() {
  const both = await shared();
  await both.desk.ok('task', 'add', 'Find Marie');
  for (const what of ['Find Josef', 'Find Anna']) await both.laptop.ok('task', 'add', what);
  return both;
}

const failure = async (computer, ...words) => (await computer.agent(...words)).json;
const wordsOf = (advised) => bashCommands(commandLine({ blanks: {}, ...advised }))[0].words.slice(1);

function opened(computer) {
  const research = Research.open(new Machine(computer.home), computer.cwd);
  onTestFinished(() => [research, research.machine].forEach(({ db }) => db.close()));
  return research;
}

describe('a conflicted copy', () => {
  it.each([
    DROPBOX,
    'research (In Konflikt stehende Kopie von Anna 2026-03-01).db',
    'research (Kopie v rozporu 2026-03-01).db',
    'research-DESKTOP-4F2K9.db',
    'research-Anna’s MacBook Air.db',
    'research (1).db',
    'research_conf(1).db',
    'research 2.db',
    'research (conflicted copy 2026-03-01 101500).db',
    'research_conflict-20260301-101500.db',
    'research.sync-conflict-20260301-101500-ABCDEFG.db',
  ])('is known by the name %s', async (name) => {
    const { desk, dir, here } = await shared();
    copyFileSync(here, join(dir, name));
    expect(doubtsAbout(opened(desk))).toMatchObject([{ code: 'conflicted-copy', path: name }]);
  });

  it("is not the user's own earlier copy or other file, unless that has work which would be missed", async () => {
    const { desk, dir, here, there, tasks } = await wentApart();
    copyFileSync(here, join(dir, 'research-backup.db'));
    put(join(dir, 'research (notes).db'), 'of another program');
    await desk.ok('task', 'add', 'Find Jan');
    expect(await tasks()).toHaveLength(2);
    copyFileSync(there, join(dir, 'research-laptop.db'));
    expect((await failure(desk, 'task', 'list')).code).toBe('conflicted-copy');
  });

  it('stops commands, shows in the briefing, doctor and What waits, and says which holds what', async () => {
    const { desk, dir, there } = await wentApart();
    const alreadyOpen = opened(desk);
    copyFileSync(there, join(dir, DROPBOX));
    const before = treeOf(dir);
    const { code, message } = await failure(desk, 'task', 'add', 'More');
    expect(code).toBe('conflicted-copy');
    expect(message).toMatch(/copy 2026-03-01\).db" was .* alone has: tasks "Find Josef", "Find Anna"\./);
    expect(message).toMatch(/"research.db" was .* alone has: tasks "Find Marie"\./);
    expect(() => alreadyOpen.setMeta('name', 'Other')).toThrow(/second database/);
    expect((await desk.ok('waiting', '--all', '--research', desk.dir)).unreadable).toMatchObject([
      { dir, code },
    ]);
    expect((await failure(desk, 'doctor')).checks).toContainEqual(
      expect.objectContaining({ name: 'Research', ok: false, state: code }),
    );
    expect((await desk.run(['doctor'], { cwd: desk.dir })).stdout).toContain(DROPBOX);
    const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: dir });
    expect((await desk.spawn(['hook'], { input })).stdout).toContain(DROPBOX);
    expect((await desk.agent('doctor', '--keep', DROPBOX)).code).toBe(4);
    expect((await desk.ok('backup', '--to', '../both.zip')).files).toBe(2);
    expect(treeOf(dir)).toEqual(before);
  });

  it.each([
    [0, ['Find Marie'], 'Find Josef'],
    [1, ['Find Josef', 'Find Anna'], 'Find Marie'],
  ])(
    'is settled by advised step %d, which deletes nothing and holds for the other computer',
    async (choice, kept, lost) => {
      const { desk, laptop, dir, here, there, tasks } = await wentApart();
      copyFileSync(there, join(dir, DROPBOX));
      const loser = readFileSync(choice === 0 ? there : here);
      const { next } = await failure(desk, 'task', 'list');
      const { setAside } = await desk.asHuman(...wordsOf(next[choice]));
      expect(await tasks()).toEqual(kept);
      expect(setAside).toEqual([{ path: expect.any(String), alone: expect.stringContaining(lost) }]);
      expect(readFileSync(setAside[0].path).equals(loser)).toBe(true);
      copyFileSync(here, there);
      expect(await tasks(laptop)).toEqual(kept);
    },
  );

  it('takes the place of a research.db that is gone, and is never kept if it is damaged', async () => {
    const { desk, dir, here, tasks } = await wentApart();
    renameSync(here, join(dir, 'research 2.db'));
    put(join(dir, DROPBOX), 'half a file');
    expect((await failure(desk, 'task', 'list')).code).toBe('conflicted-copy');
    expect((await failure(desk, 'init', 'Again', '--dir', dir)).code).toBe('conflicted-copy');
    expect((await desk.human(['doctor', '--keep', DROPBOX, '--json'])).json.code).toBe('store-damaged');
    await desk.asHuman('doctor', '--keep', 'research 2.db');
    expect(await tasks()).toEqual(['Find Marie']);
  });
});

describe('an older database', () => {
  it.each([
    ['an earlier state', false],
    ["the other computer's, with more changes but without ours", true],
  ])('is noticed: %s', async (_, apart) => {
    const { desk, dir, here, there, tasks } = await (apart ? wentApart() : shared());
    await desk.asHuman('media', 'add', put(join(desk.dir, '40.jpg'), await jpeg(1)), '--recordset', 'B1');
    copyFileSync(there, here);
    const before = treeOf(dir);
    const { code, next } = await failure(desk, 'task', 'add', 'More');
    expect([code, treeOf(dir)]).toEqual(['older-database', before]);
    expect((await desk.ok('waiting', '--all', '--research', desk.dir)).unreadable).toMatchObject([
      { dir, code },
    ]);
    await desk.asHuman(...wordsOf(next[0]));
    await desk.ok('task', 'add', 'More');
    expect([(await tasks()).at(-1), existsSync(join(dir, 'media/B0001/40.jpg'))]).toEqual(['More', true]);
  });

  it('is no longer in doubt once the newer one is back', async () => {
    const { desk, here, there, tasks } = await wentApart();
    const newer = readFileSync(here);
    copyFileSync(there, here);
    expect((await failure(desk, 'task', 'list')).code).toBe('older-database');
    put(here, newer);
    expect(await tasks()).toEqual(['Find Marie']);
  });

  it("is noticed when it lacks only the other computer's work, which this one has read", async () => {
    const { desk, laptop, here, there, tasks } = await shared();
    const earlier = readFileSync(here);
    await laptop.ok('task', 'add', 'Find Josef');
    copyFileSync(there, here);
    await tasks();
    put(here, earlier);
    expect((await failure(desk, 'task', 'list')).code).toBe('older-database');
  });
});

describe('no alarm is given', () => {
  it('for two computers that take turns, and reading changes nothing that would be synced', async () => {
    const { desk, laptop, here, there, tasks } = await shared();
    for (const what of ['a', 'b']) {
      await laptop.ok('task', 'add', what);
      copyFileSync(there, here);
      await tasks();
      expect(readFileSync(here).equals(readFileSync(there))).toBe(true);
      await desk.ok('task', 'add', what);
      copyFileSync(here, there);
    }
    expect(await tasks(laptop)).toHaveLength(4);
  });

  it('for a research that is moved and moved back, or that takes the place of another', async () => {
    const { desk, dir, tasks } = await wentApart();
    renameSync(dir, `${dir} moved`);
    await desk.ok('task', 'add', 'Away', '--research', `${dir} moved`);
    renameSync(`${dir} moved`, dir);
    expect(await tasks()).toHaveLength(2);
    const other = (await desk.ok('init', 'Other', '--dir', '../Other')).dir;
    rmSync(dir, { recursive: true });
    renameSync(other, dir);
    await desk.ok('task', 'add', 'New');
    expect(await tasks()).toEqual(['New']);
  });

  it('for one that is restored or started anew in its old place', async () => {
    const { desk, dir, tasks } = await shared();
    const { path } = await desk.ok('backup', '--to', '../a.zip');
    await desk.ok('task', 'add', 'Later');
    rmSync(dir, { recursive: true });
    await desk.asHuman('restore', path, '--dir', dir);
    await desk.ok('task', 'add', 'Again');
    expect(await tasks()).toEqual(['Again']);
    expect((await desk.human(['restore', path, '--dir', dir, '--json'])).json.code).toBe('folder-not-empty');
    rmSync(join(dir, 'research.db'));
    const machine = new Machine(desk.home);
    for (const { db } of [Research.create(machine, dir, 'Family'), machine]) db.close();
    expect(await tasks()).toEqual([]);
  });
});

it.each([
  ['gone', (file) => rmSync(file)],
  ['emptied', (file) => put(file)],
  ['damaged', (file) => put(file, 'no database '.repeat(500))],
])('where research.db is %s and the scans are there, nothing advises starting afresh', async (_, hurt) => {
  const { desk, dir, here } = await shared();
  await desk.asHuman('media', 'add', put(join(desk.dir, '40.jpg'), await jpeg(1)), '--recordset', 'B1');
  hurt(here);
  const answers = [
    (await desk.run(['task', 'list', '--json'], { cwd: join(dir, 'media') })).json,
    await failure(desk, 'task', 'list', '--research', dir),
    await failure(desk, 'init', 'Again', '--dir', dir),
    (await failure(desk, 'doctor')).checks.find(({ name }) => name === 'Research'),
    (await desk.ok('waiting', '--all', '--research', desk.dir)).unreadable[0],
  ];
  for (const { hint } of answers) expect(hint).toMatch(/from their sidecars/);
});
