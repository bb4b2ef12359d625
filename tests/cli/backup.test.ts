import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import Libsql from 'libsql';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { writeBackup } from '../../native-host/research/backup/write-backup.ts';
import { ZipWriter } from '../../native-host/research/backup/zip-writer.ts';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { jpeg } from '../practice/saved-files.ts';
import { computerForTest, computerInUse, KEY, LETTER_DATE, repacked, withMachine } from '../rig/backups.ts';
import { ROOT } from '../rig/computer.ts';
import { put, readJson, treeOf } from '../rig/files.ts';
import { logRequest } from '../rig/past-activity.ts';
import { settleFilesAtOnce } from '../rig/in-process.ts';

settleFilesAtOnce();

const hasZipTools = ['zip', 'unzip'].every((tool) => existsSync(`/usr/bin/${tool}`));
const withoutDatabase = (dir) => ({ ...treeOf(dir), 'research.db': null, 'media/.incoming': null });

async function backedUp(prepare = undefined) {
  const old = await computerInUse();
  await prepare?.(old);
  const backup = await old.ok('backup', '--to', join(old.dir, 'family.zip'));
  const next = computerForTest();
  const dir = join(next.dir, 'Moved');
  const restore = (file = backup.path, to = dir) => next.human(['restore', file, '--dir', to, '--json']);
  return { old, backup, zip: backup.path, next, dir, restore };
}

/** The ZIP with its files changed by `change`, as another program would write it. */
function rewritten(zip, change) {
  const files = unzipSync(readFileSync(zip));
  const contents = JSON.parse(Buffer.from(files['strom-backup.json']).toString());
  change(files, contents);
  if (files['strom-backup.json']) files['strom-backup.json'] = strToU8(JSON.stringify(contents));
  return put(`${zip}.rewritten`, Buffer.from(zipSync(files)));
}

async function expectRulesHold(computer) {
  expect(await computer.codeAt('https://closed.example/')).toBe('manual-only');
  expect(await computer.codeAt('https://byhand.example/')).toBe('manual-only');
  expect(await computer.codeAt('https://own.example/census/1')).toBe('forbidden-path');
  expect(await computer.codeAt('https://refusing.example/')).toBe('refused-client');
  expect(await computer.codeAt('https://fara.example/1.jpg', 'download')).toBe('needs-permission');
  expect(await computer.codeAt('https://open.example/1.jpg', 'download')).toBe('needs-permission');
  expect(await computer.ok('config', 'get', 'archive.perHour')).toMatchObject({ value: 60 });
  expect(await computer.ok('config', 'get', 'web.perHost')).toMatchObject({ value: 30 });
}

describe('a research that is moved to another computer', () => {
  it('has every file with its date, and the same records', async () => {
    const { old, next, dir, restore } = await backedUp();
    expect((await restore()).json).toMatchObject({ dir, name: 'Horákovi', ignored: [] });
    expect(withoutDatabase(dir)).toEqual(withoutDatabase(old.cwd));
    expect(statSync(join(dir, 'Dopisy/babička.txt')).mtime).toEqual(LETTER_DATE);
    const records = async (computer, at) =>
      JSON.stringify({ ...(await computer.ok('export', '--research', at)), exported: 0 }).replaceAll(at, '');
    expect(await records(next, dir)).toBe(await records(old, old.cwd));
    expect(readdirSync(next.dir).filter((name) => name.startsWith('.'))).toEqual([]);
  });

  it('brings what closes and slows, and names what would open', async () => {
    const { next, dir, restore } = await backedUp();
    const { withheld } = (await restore()).json;
    next.cwd = dir;
    await expectRulesHold(next);
    expect(await next.codeAt('https://tired.example/')).toBe('resting');
    expect(await next.codeAt('https://fara.example/2')).toBe('hourly-limit');
    expect(await next.ok('archives', 'fara.example')).toMatchObject({ paceSeconds: 10 });
    expect(withheld.map(({ kind, subject }) => `${kind} ${subject}`)).toEqual([
      'permission fara.example',
      'archive open.example',
      'limit fara.example',
      'limit web.perHost',
      'setting web.transcriber',
    ]);
  });

  it('loosens nothing that the new computer holds', async () => {
    const { next, dir, restore } = await backedUp();
    await next.ok('archives', 'add', 'closed.example', '--tier', 'forbidden');
    await next.ok('archives', 'add', 'own.example', '--forbid', '/maps/', '--pace', '40');
    await next.ok('allow', 'host', 'fara.example', '--pace', '30', '--per-hour', '2');
    await next.ok('config', 'set', 'archive.perHour', '5');
    await restore();
    next.cwd = dir;
    expect(await next.codeAt('https://closed.example/')).toBe('forbidden');
    expect(await next.ok('archives', 'own.example')).toMatchObject({
      forbiddenPaths: ['/maps/', '/census/'],
      paceSeconds: 40,
    });
    expect(await next.ok('archives', 'fara.example')).toMatchObject({ paceSeconds: 30, perHour: 2 });
    expect(await next.ok('config', 'get', 'archive.perHour')).toMatchObject({ value: 5 });
  });

  it("does not let an entry borrow this computer's permission for another site", async () => {
    const entries = [
      { host: 'twin.example', sameSiteAs: 'granted.example' },
      { host: 'granted.example', imagesFrom: ['scans.example'] },
      { host: 'shut.example', tier: 'manual', imagesFrom: ['shut-scans.example'] },
    ];
    const { next, dir, restore } = await backedUp((old) =>
      old.asHuman('archives', 'import', put(join(old.dir, 'own.json'), JSON.stringify(entries))),
    );
    await next.asHuman('allow', 'archive', 'granted.example', '--way', 'slow');
    await restore();
    next.cwd = dir;
    for (const host of ['twin.example', 'scans.example'])
      expect(await next.codeAt(`https://${host}/1.jpg`, 'download')).toBe('needs-permission');
    expect(await next.codeAt('https://shut-scans.example/1.jpg', 'download')).toBe('manual-only');
  });

  it('counts no request twice, here or on the computer that made it', async () => {
    const { old, zip, next, dir, restore } = await backedUp();
    const log = await old.ok('net', 'log');
    expect(log).toHaveLength(4);
    const added = [await restore(), await restore(), await restore(zip, `${dir} 2`)];
    expect(added.map(({ json }) => json.requests)).toEqual([3, 0, 0]);
    expect(await next.ok('net', 'log')).toEqual(log);
    await old.asHuman('restore', zip, '--dir', join(old.dir, 'Again'));
    expect(await old.ok('net', 'log')).toEqual(log);
  });

  it('carries a long request log, with each request once', async () => {
    const { old, zip, next, dir, restore } = await backedUp((computer) =>
      withMachine(computer, (machine) =>
        machine.db.transaction(() => {
          const partOf = { key: 'one', kind: 'save', url: 'https://fara.example/1', images: 'B0001:40' };
          for (let tile = 0; tile < 4500; tile++)
            logRequest(machine, `https://fara.example/dlaždice/${tile}`, { partOf, agoMs: -tile });
        }),
      ),
    );
    const logOf = (computer) => computer.ok('net', 'log', '--requests', '--limit', '9000');
    const log = await logOf(old);
    expect(log).toHaveLength(4502);
    await restore();
    await restore(zip, `${dir} 2`);
    await old.asHuman('restore', zip, '--dir', join(old.dir, 'Again'));
    expect([await logOf(next), await logOf(old)]).toEqual([log, log]);
  });

  it.skipIf(!hasZipTools)('takes nothing from a backup whose request log has changed', async () => {
    const { zip, next, dir, restore } = await backedUp();
    const changed = repacked(zip, (folder) => {
      const file = join(folder, 'requests.jsonl');
      put(file, readFileSync(file, 'utf8').replace('"status":200', '"status":404'));
    });
    expect((await restore(changed)).json.code).toBe('backup-damaged');
    const logs = [await next.ok('net', 'log'), await next.ok('net', 'log', '--requests')];
    expect([existsSync(dir), ...logs]).toEqual([false, [], []]);
  });

  it("leaves behind the research's leave to reach inner hosts and to write elsewhere", async () => {
    const { next, dir, restore } = await backedUp(async (old) => {
      await old.asHuman('web', 'config', '--sites', 'nas.local,fara.example', '--connection', 'brave');
      await old.asHuman('web', 'config', '--folder', join(old.dir, 'Elsewhere'));
      await old.asHuman('web', 'config', '--folder', join(old.cwd, 'Dopisy'), '--mode', 'read-only');
      expect(await old.codeAt('http://nas.local/')).toBe('ok');
    });
    const { withheld } = (await restore()).json;
    next.cwd = dir;
    expect(withheld.filter(({ kind }) => kind === 'web')).toHaveLength(3);
    expect(await next.codeAt('http://nas.local/')).toBe('private-address');
    expect(await next.ok('web', 'config')).toMatchObject({
      connection: null,
      folders: [{ path: join(dir, 'Dopisy'), mode: 'read-only' }],
    });
  });

  it('needs the human', async () => {
    const { zip, next, dir } = await backedUp();
    expect((await next.agent('restore', zip, '--dir', dir)).code).toBe(4);
    expect([existsSync(dir), await next.ok('archives', '--own')]).toEqual([false, []]);
  });

  it('fills an empty folder without replacing it', async () => {
    const { old, dir, restore } = await backedUp();
    mkdirSync(dir);
    const { ino } = statSync(dir);
    expect((await restore()).code).toBe(0);
    expect([statSync(dir).ino, withoutDatabase(dir)]).toEqual([ino, withoutDatabase(old.cwd)]);
  });

  it('opens from the fixture of format 1', async () => {
    const next = computerForTest();
    const fixture = join(ROOT, 'tests/fixtures/backup-1.zip');
    next.cwd = (await next.asHuman('restore', fixture, '--dir', 'Family')).dir;
    await expectRulesHold(next);
    const [image] = await next.ok('media', 'list');
    expect(readJson(`${image.path}.json`).sha256).toBe(image.sha256);
    expect(statSync(join(next.cwd, 'Dopisy/babička.txt')).mtime).toEqual(LETTER_DATE);
    expect(await next.ok('net', 'log')).toHaveLength(4);
    await next.asHuman('restore', fixture, '--dir', join(next.dir, 'Again'));
    const counted = { url: 'https://fara.example/1', evidence: 'unseen' };
    expect(await next.ok('net', 'log', '--requests')).toMatchObject([counted, counted, counted]);
  });
});

describe('a backup', () => {
  it('holds no key and no working copy, and follows links only to scans', async () => {
    const { backup, zip } = await backedUp(async (old) => {
      put(join(old.cwd, 'media/.incoming/1-a/1'), 'half');
      put(join(old.cwd, '.downloading/a'), 'half');
      put(join(old.cwd, 'web/.strom-fetching-a'), 'half');
      symlinkSync(put(join(old.dir, 'secret'), KEY), join(old.cwd, 'secret'));
      symlinkSync(old.home, join(old.cwd, 'media/data'));
      symlinkSync(old.cwd, join(old.cwd, 'media/circle'));
      renameSync(join(old.cwd, 'media/B0001'), join(old.dir, 'Other disk'));
      symlinkSync(join(old.dir, 'Other disk'), join(old.cwd, 'media/B0001'));
    });
    const files = unzipSync(readFileSync(zip));
    expect(Object.keys(files)).toContain('research/media/B0001/40.jpg');
    for (const content of Object.values(files))
      expect(Buffer.from(content).toString('latin1')).not.toMatch(new RegExp(`${KEY}|^half$`));
    expect(backup.leftOut.map(({ path }) => path).sort()).toEqual(['media/circle', 'media/data', 'secret']);
  });

  it('names a scan that the research itself has lost', async () => {
    const { backup } = await backedUp(async (old) => rmSync(join(old.cwd, 'media/B0001/40.jpg')));
    expect(backup.notAsFiled).toEqual(['media/B0001/40.jpg']);
  });

  it("is written over no file, and not into strom's own folder", async () => {
    const { old, zip } = await backedUp();
    const before = readFileSync(zip);
    expect((await old.agent('backup', '--to', zip)).json.code).toBe('file-exists');
    expect((await old.agent('backup', '--to', join(old.home, 'a.zip'))).json.code).toBe('file-access');
    expect(readFileSync(zip)).toEqual(before);
  });

  it.each([
    [
      'moved',
      'research/research.db',
      'media/B0001/50.jpg',
      async ({ cwd }) => {
        renameSync(join(cwd, 'media/B0001/40.jpg'), join(cwd, 'media/B0001/50.jpg'));
        const db = new Libsql(join(cwd, 'research.db'));
        db.exec("UPDATE images SET path = 'media/B0001/50.jpg', number = '50'");
        db.close();
      },
    ],
    [
      'taken from the inbox',
      'research/inbox/41.jpg',
      'media/B0001/41.jpg',
      async ({ cwd, asHuman }) => {
        await asHuman('media', 'add', join(cwd, 'inbox/41.jpg'), '--recordset', 'B1');
        rmSync(join(cwd, 'inbox/41.jpg'), { force: true });
      },
    ],
  ])('has a scan that is %s while it is written', async (_, moment, path, meanwhile) => {
    const old = await computerInUse();
    const { addFile } = ZipWriter.prototype;
    let due = true;
    const spy = vi.spyOn(ZipWriter.prototype, 'addFile').mockImplementation(async function (name, source) {
      if (name === moment && due) await ((due = false), meanwhile(old));
      return addFile.call(this, name, source);
    });
    onTestFinished(() => spy.mockRestore());
    const backup = await old.ok('backup', '--to', '../a.zip');
    const { dir } = await old.asHuman('restore', backup.path, '--dir', '../Again');
    const images = await old.ok('media', 'list', '--research', dir);
    expect([due, backup.notAsFiled]).toEqual([false, []]);
    expect(images.map((image) => image.path)).toContain(join(dir, path));
    expect(images.filter((image) => !existsSync(image.path))).toEqual([]);
  });

  it.each(['1', '6'])('leaves nothing behind when the disk is full at piece %s', async (FULL_AT) => {
    const old = await computerInUse();
    const env = { NODE_OPTIONS: `--require ${join(ROOT, 'tests/rig/backup-faults.cjs')}`, FULL_AT };
    expect((await old.spawn(['backup', '--to', '../out/a.zip', '--json'], { env })).json.code).toBe(
      'disk-full',
    );
    expect(readdirSync(join(old.dir, 'out'))).toEqual([]);
  });

  it('leaves nothing behind when it is stopped', async () => {
    const old = await computerInUse();
    const research = Research.open(new Machine(old.home), old.cwd);
    onTestFinished(() => [research, research.machine].forEach(({ db }) => db.close()));
    const watching = { progress: () => undefined, signal: AbortSignal.abort() };
    await expect(writeBackup(research, join(old.dir, 'out/a.zip'), watching)).rejects.toThrow(/abort/);
    expect(readdirSync(join(old.dir, 'out'))).toEqual([]);
  });

  it.runIf(hasZipTools)('is restored after unzip and zip have been over it', async () => {
    const { old, zip, dir, restore } = await backedUp();
    expect(execFileSync('unzip', ['-tq', zip], { encoding: 'utf8' })).toMatch(/^No errors/);
    const again = repacked(zip, (folder) => {
      put(join(folder, 'research/.DS_Store'), 'finder');
      put(join(folder, 'research/added.txt'), 'later');
      renameSync(join(folder, 'research/Dopisy/babička.txt'), join(folder, 'research/Dopisy/babi_ka.txt'));
    });
    expect((await restore(again)).json.ignored).toEqual(['My backup/research/added.txt']);
    expect(withoutDatabase(dir)).toEqual(withoutDatabase(old.cwd));
    expect(statSync(join(dir, 'Dopisy/babička.txt')).mtime).toEqual(LETTER_DATE);
  });
});

describe('a restore changes nothing', () => {
  const SCAN = 'research/media/B0001/40.jpg';
  const changing = (change) => (zip) => rewritten(zip, change);
  function flipped(zip) {
    const bytes = readFileSync(zip);
    bytes[bytes.indexOf(SCAN) + 400] ^= 1;
    return put(`${zip}.flipped`, bytes);
  }

  it.each([
    ['is missing', (zip) => `${zip}.none`, 'file-access'],
    ['is empty', (zip) => put(`${zip}.empty`), 'not-a-backup'],
    ['is a picture', async (zip) => put(`${zip}.jpg`, await jpeg(3)), 'not-a-backup'],
    ['is another ZIP', changing((files) => delete files['strom-backup.json']), 'not-a-backup'],
    ['is cut short', (zip) => put(`${zip}.cut`, readFileSync(zip).subarray(0, -30)), 'backup-damaged'],
    ['has one bit flipped', flipped, 'backup-damaged'],
    ['lacks a scan', changing((files) => Reflect.deleteProperty(files, SCAN)), 'backup-damaged'],
    ['has other rules', changing((files) => (files['rules.json'][20] ^= 1)), 'backup-damaged'],
    ['has an entry outside', changing((files) => (files['../evil'] = strToU8('x'))), 'not-a-backup'],
    ['lists a file outside', changing((_, { files }) => (files[0].path = '../../evil')), 'not-a-backup'],
    ['lists a folder outside', changing((_, { folders }) => folders.push('/evil')), 'not-a-backup'],
    ['is of a newer format', changing((_, contents) => (contents.format = 2)), 'backup-newer'],
    ['is larger than the disk', changing((_, { files }) => (files[0].bytes = 2 ** 52)), 'disk-full'],
  ])('where the file %s', async (_, spoil, code) => {
    const { zip, next, restore } = await backedUp();
    await next.ok('net', 'log');
    const before = readdirSync(next.dir);
    const refused = await restore(await spoil(zip));
    expect([refused.code, refused.json.code]).toEqual([1, code]);
    expect(readdirSync(next.dir)).toEqual(before);
    expect([await next.ok('archives', '--own'), await next.ok('net', 'log')]).toEqual([[], []]);
  });

  it('where the disk fills midway', async () => {
    const { zip, next, dir } = await backedUp();
    const env = { NODE_OPTIONS: `--require ${join(ROOT, 'tests/rig/backup-faults.cjs')}`, FULL_AT: '3' };
    const { stdout } = await next.terminal(['restore', zip, '--dir', dir, '--json'], { env });
    expect(JSON.parse(stdout).code).toBe('disk-full');
    expect(readdirSync(next.dir).filter((name) => /Moved|unfinished/.test(name))).toEqual([]);
    expect(await next.ok('archives', '--own')).toEqual([]);
  });

  it('where the folder holds something, or the research has been worked in', async () => {
    const { zip, dir, restore } = await backedUp();
    const own = put(join(`${dir} own`, 'letter.txt'), 'mine');
    expect((await restore(zip, `${dir} own`)).json.code).toBe('folder-not-empty');
    expect((await restore(zip, own)).json.code).toBe('file-access');
    await restore();
    writeFileSync(join(dir, 'empty.txt'), 'no longer');
    const before = treeOf(dir);
    expect((await restore()).json.code).toBe('folder-not-empty');
    expect([treeOf(dir), readFileSync(own, 'utf8')]).toEqual([before, 'mine']);
  });
});

it.each([
  ['a new folder', false],
  ['an empty folder', true],
])(
  'a restore into %s that is killed at any rename leaves no research or a whole one, and then works',
  async (_, isThere) => {
    const { old, zip } = await backedUp();
    let kills = 0;
    for (let killed = true; killed;) {
      const next = computerForTest();
      const dir = join(next.dir, 'Moved');
      if (isThere) mkdirSync(dir);
      const env = {
        NODE_OPTIONS: `--require ${join(ROOT, 'tests/rig/backup-faults.cjs')}`,
        KILL_AT: String(++kills),
      };
      killed = (await next.terminal(['restore', zip, '--dir', dir], { env })).code !== 0;
      const visible = () =>
        Object.entries(withoutDatabase(dir)).filter(([name]) => !name.startsWith('.strom'));
      if (existsSync(join(dir, 'research.db'))) {
        expect(Object.fromEntries(visible())).toEqual(withoutDatabase(old.cwd));
        expect(await next.codeAt('https://closed.example/')).toBe('manual-only');
      }
      await next.asHuman('restore', zip, '--dir', dir);
      expect(withoutDatabase(dir)).toEqual(withoutDatabase(old.cwd));
      expect(await next.ok('net', 'log')).toHaveLength(4);
    }
    expect(kills).toBeGreaterThan(isThere ? 7 : 2);
  },
  120_000,
);
