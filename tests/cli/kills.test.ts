import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import pMap from 'p-map';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Machine } from '../../native-host/store/machine.ts';
import { ROOT, start, STROM } from '../rig/computer.ts';
import { expectNamesAndSidecarsAgree, page, picturesIn, seedAt } from '../rig/filed-research.ts';
import { put, treeOf } from '../rig/files.ts';
import { inProcessComputer, settleFilesAtOnce } from '../rig/in-process.ts';

const computer = inProcessComputer();
const [MODEL, TREE, BACKUP] = ['model', 'Old scans', 'backup.zip'].map((name) => join(computer.dir, name));
const NUMBERS = [1, 2, 3, 4];
const BEFORE = { 'B0001:1': 1, 'B0001:2': 2, 'B0001:3': 3, 'B0001:4': 4 };
let copies = 0;

settleFilesAtOnce();

/** The command takes its terminal for the human's, and counts or dies at the steps that change the disk. */
function withFault(words, dir, FAULT, FAULT_AT) {
  const hooks = ['disk-faults.cjs', 'at-terminal.cjs', 'settled-clock.cjs'].flatMap((name) => [
    '--require',
    join(ROOT, 'tests/rig', name),
  ]);
  return start(process.execPath, [...hooks, STROM, ...words(dir), '--json'], {
    env: { ...computer.env, FAULT, FAULT_AT },
  });
}

const asHuman = async (...words) => (await computer.human([...words, '--json'])).json;

async function held(dir) {
  const images = await asHuman('media', 'list', '--research', dir);
  return Object.fromEntries(
    images.map(({ recordset, image, path }) => [`${recordset}:${image}`, seedAt(path)]),
  );
}

function place(isCopy) {
  const dir = join(computer.dir, `copy-${++copies}`);
  if (isCopy) cpSync(MODEL, dir, { recursive: true });
  return dir;
}

beforeAll(async () => {
  await asHuman('init', 'Family', '--dir', MODEL);
  await asHuman('recordset', 'add', 'Baptisms', '--research', MODEL);
  for (const number of NUMBERS) {
    const file = put(join(computer.dir, `${number}.jpg`), await page(number));
    await asHuman('media', 'add', file, '--recordset', 'B1', '--research', MODEL);
    put(join(TREE, 'Lhota/Burials', `${number + 10}.jpg`), await page(number + 10));
    put(join(TREE, 'Lhota/Marriages', `${number + 20}.jpg`), await page(number + 20));
  }
  await asHuman('backup', '--to', BACKUP, '--research', MODEL);
  new Machine(computer.home).db.close();
});
afterAll(computer.remove);

const inCopy = (...words) => ({ isCopy: true, words: (dir) => [...words, '--research', dir] });

it.each([
  { name: 'a shift', kills: 22, ...inCopy('media', 'move', 'B1:1-4', 'B1:2') },
  { name: 'a swap', kills: 18, ...inCopy('media', 'move', 'B1:1-2', 'B1:3-4', '--swap') },
  { name: 'an import', kills: 35, ...inCopy('import', TREE), repeats: true },
  { name: 'a restore', kills: 25, words: (dir) => ['restore', BACKUP, '--dir', dir], repeats: true },
])(
  '$kills kills during $name lose nothing, and leave verify clean or repairable',
  { timeout: 300_000 },
  async ({ kills, isCopy, words, repeats }) => {
    const whole = place(isCopy);
    const steps = JSON.parse(/\[.*\]$/.exec((await withFault(words, whole, 'count')).stderr)[0]).length;
    const after = await held(whole);
    expect(after).not.toEqual(isCopy ? BEFORE : {});
    const tree = treeOf(TREE);
    // Evenly over the steps. Where there are more kills than steps, the others come a moment after a step.
    const delays = fc.sample(fc.integer({ min: 0, max: 8 }), { seed: 17, numRuns: kills });
    const moments = delays.map((delay, index) =>
      index < steps
        ? { step: 1 + Math.floor((index * steps) / Math.min(kills, steps)) }
        : { step: 1 + (index % (steps - 1)), delay },
    );

    const killed = await pMap(
      moments,
      async ({ step, delay }) => {
        const dir = place(isCopy);
        const running = withFault(words, dir, delay === undefined ? 'kill' : 'tell', String(step));
        running.child.stderr.once('data', () => setTimeout(() => running.child.kill('SIGKILL'), delay));
        const { code } = await running;
        if (delay === undefined) expect(code, `step ${step}`).toBe(null);
        return dir;
      },
      { concurrency: 2 },
    );

    const states = new Set();
    for (const dir of killed) {
      if (existsSync(join(dir, 'research.db'))) {
        expect(Object.values(picturesIn(dir))).toEqual(expect.arrayContaining(NUMBERS));
        const { ok } = await asHuman('verify', '--research', dir);
        if (!ok)
          expect(await asHuman('verify', '--repair', '--research', dir)).toMatchObject({ problems: [] });
        const now = await held(dir);
        if (repeats) expect(after).toMatchObject(now);
        else expect([BEFORE, after]).toContainEqual(now);
        states.add(JSON.stringify(now));
      } else states.add('none');
      if (repeats) {
        expect(await asHuman(...words(dir))).not.toHaveProperty('code');
        expect(await held(dir)).toEqual(after);
      }
      expectNamesAndSidecarsAgree(dir);
    }
    expect(states.size, 'the kills came both early and late').toBeGreaterThan(1);
    expect(treeOf(TREE)).toEqual(tree);
  },
);
