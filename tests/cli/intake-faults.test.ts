import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import pMap from 'p-map';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { takeInbox } from '../../native-host/scans/intake/inbox.ts';
import { listImages } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { inResearch } from '../../native-host/research/visits.ts';
import { notesOf } from '../../native-host/research/tasks.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { DAY_MS } from '../../policy/pace.ts';
import { jpeg, tiffOf } from '../practice/saved-files.ts';
import { ROOT, scratchComputer, start, STROM } from '../rig/computer.ts';
import { deskOf, SETTLED } from '../rig/desk.ts';
import { readJson } from '../rig/files.ts';
import { testClock } from '../rig/test-clock.ts';

const KILLS = 100;
const FULL_DISKS = 8;
const RACES = 3;
const FOLDER = 'inbox/B0001 Baptisms';

const computer = scratchComputer({ env: SETTLED });
/** On its clock, a day ahead, every file has settled. */
const machine = new Machine(join(computer.dir, 'own data'), testClock(Date.now() + DAY_MS));
const hashOf = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
const MODEL = join(computer.dir, 'model');
let copies = 0;
/** By name: the hash of each file that the human saved. */
const saved = {};
let steps;
let undisturbed;

function freshCopy() {
  const dir = join(computer.dir, `copy-${++copies}`);
  cpSync(MODEL, dir, { recursive: true });
  return dir;
}

function intake(dir, FAULT, FAULT_AT) {
  const args = [
    '--require',
    join(ROOT, 'tests/rig/disk-faults.cjs'),
    STROM,
    'media',
    'add',
    '--inbox',
    '--waiting',
    '--research',
    dir,
    '--json',
  ];
  return start(process.execPath, args, { env: { ...computer.env, FAULT, FAULT_AT } });
}

/** What must hold at every moment. Gives how far the intake had come. */
function expectNothingLost(dir) {
  return inResearch(machine, dir, (research) => {
    const images = listImages(research);
    for (const { path, sha256 } of images) {
      expect(hashOf(research.path(path))).toBe(sha256);
      expect(readJson(research.path(`${path}.json`)).sha256).toBe(sha256);
    }
    const recorded = images.map(({ path, source }) => hashOf(research.path(source.original ?? path)));
    const left = readdirSync(join(dir, FOLDER));
    for (const [name, hash] of Object.entries(saved)) {
      expect(left.includes(name) ? [hashOf(join(dir, FOLDER, name))] : recorded, name).toContain(hash);
    }
    if (images.length > 0) return 'recorded';
    return existsSync(join(dir, 'media/B0001')) ? 'renaming' : 'staging';
  });
}

const stateOf = (research) => ({
  images: listImages(research).map(({ number, path, sha256 }) => ({ number, path, sha256 })),
  files: readdirSync(research.dir, { recursive: true })
    .filter((name) => !name.endsWith('-journal'))
    .sort(),
  notes: notesOf(research, 1).map(({ text }) => text),
});

/** The next intake ends exactly where an undisturbed one does. */
async function expectRecovery(dir) {
  await inResearch(machine, dir, async (research) => {
    expect((await takeInbox(research)).refused).toEqual([]);
    expect(stateOf(research)).toEqual(undisturbed);
  });
}

beforeAll(async () => {
  const model = Research.create(machine, MODEL, 'Family');
  const desk = deskOf(model);
  const task = desk.wait({ images: `B${desk.book()}:40-45` });
  const files = {
    '40.jpg': jpeg(40),
    'scan_2.jpg': jpeg(41),
    '42.tif': tiffOf([42, 43]),
    '44.jpg': jpeg(44),
    'scan_10.jpg': jpeg(45),
  };
  for (const [name, content] of Object.entries(files)) saved[name] = hashOf(await task.save(name, content));
  model.db.close();
  // Otherwise the first intake would make it, and count steps that no later one takes.
  new Machine(computer.home).db.close();
  const dir = freshCopy();
  steps = JSON.parse((await intake(dir, 'count')).stderr);
  expect(new Set(steps.map(({ name }) => name)).size, 'the kinds of step that are seen').toBe(7);
  undisturbed = await inResearch(machine, dir, stateOf);
  expect(undisturbed.images.map(({ number }) => number).join()).toBe('40,41,42,43,44,45');
  expect([undisturbed.images[1].sha256, undisturbed.images[5].sha256]).toEqual([
    saved['scan_2.jpg'],
    saved['scan_10.jpg'],
  ]);
});

afterAll(() => {
  machine.db.close();
  computer.remove();
});

it(
  'killed at 100 random points, an intake loses no file and files none twice',
  { timeout: 600_000 },
  async () => {
    const points = fc.sample(fc.noBias(fc.integer({ min: 1, max: steps.length })), {
      seed: 1866,
      numRuns: KILLS,
    });
    const phases = await pMap(
      points,
      async (point, round) => {
        let dir;
        // Every other kill comes from outside, and so may strike within a write or a commit. It may also come too late.
        for (const fault of round % 2 ? ['tell', 'kill'] : ['kill']) {
          const running = intake((dir = freshCopy()), fault, point);
          running.child.stderr.once('data', () => running.child.kill('SIGKILL'));
          await running;
          if (running.child.signalCode === 'SIGKILL') break;
          expect(fault).toBe('tell');
        }
        const phase = await expectNothingLost(dir);
        await expectRecovery(dir);
        return phase;
      },
      { concurrency: 2 },
    );
    expect([...new Set(phases)]).toEqual(expect.arrayContaining(['staging', 'renaming', 'recorded']));
  },
);

it('on a disk that fills at any point, it says so and loses nothing', { timeout: 120_000 }, async () => {
  const writes = steps.filter(({ takesRoom }) => takesRoom).length;
  const points = Array.from({ length: FULL_DISKS }, (_, index) =>
    Math.ceil(((index + 1) * writes) / FULL_DISKS),
  );
  await pMap(
    points,
    async (point) => {
      const dir = freshCopy();
      const { json } = await intake(dir, 'full', point);
      expect(json.code ?? json.refused[0].code, `from step ${point}`).toBe('disk-full');
      await expectNothingLost(dir);
      await expectRecovery(dir);
    },
    { concurrency: 2 },
  );
});

it('three intakes racing file each image once, and return the task once', async () => {
  for (const dir of Array.from({ length: RACES }, freshCopy)) {
    const outcomes = await Promise.all([intake(dir), intake(dir), intake(dir)]);
    expect(outcomes.flatMap(({ json }) => json.refused)).toEqual([]);
    expect(outcomes.flatMap(({ json }) => json.woken)).toEqual(['T0001']);
    expect(await inResearch(machine, dir, stateOf)).toEqual(undisturbed);
  }
});
