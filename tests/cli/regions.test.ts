import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { planTiles } from '../../policy/detail.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { checkMarks, scan } from '../practice/scans.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { standInSaver } from '../rig/stand-in-saver.ts';

const computer = inProcessComputer();
const ORIGINAL = { width: 4200, height: 1000 };
const ENTRY = { x: 2100, y: 500, width: 840, height: 400 };
const [IN_PIXELS, IN_PER_CENT] = ['2100,500,840,400', 'pct:50,50,20,40'];
const pageOf = (number) => scan(Number(number), ORIGINAL.width, ORIGINAL.height);
let machine, saver, dir;

/** A pyramid whose levels are one file each. */
const pyramid = (shown) => async (order) => {
  const levels = [1050, 2100, 4200].map((width) => {
    const height = (width * ORIGINAL.height) / ORIGINAL.width;
    return { width, height, tileWidth: width, tileHeight: height, overlap: 0 };
  });
  const plan = planTiles(order, levels, 0);
  if (plan.refused) throw refuse.badRegion(plan);
  return {
    bytes: await pageOf(shown ?? order.number).jpeg(plan.level.width),
    tiling: { ...plan, levels: 3 },
  };
};

beforeAll(async () => {
  dir = await computer.startResearch();
  machine = new Machine(computer.home);
  storePermission(machine, 'regions.example', { way: 'browser', detail: 'full' });
  await computer.ok('recordset', 'add', 'Baptisms', '--url', 'https://regions.example/book');
  await computer.ok('task', 'add', 'Find Anna', '--where', 'B1');
  saver = await standInSaver(machine, pyramid());
});
afterAll(() => {
  saver.close();
  machine.db.close();
  computer.remove();
});

const save = async (number, ...more) =>
  (await computer.agent('media', 'save', 'T1', '--image', number, ...more)).json;
const view = async (number, ...more) => (await computer.agent('media', 'view', `B1:${number}`, ...more)).json;

async function expectEntry({ path }, number, width, region = ENTRY) {
  const check = await checkMarks(path, pageOf(number), region);
  expect(check).toMatchObject({ width, wrong: [] });
  expect(check.marks).toBeGreaterThan(0);
}

/** Does the sums that a view gives its reader. */
function reckon({ toRegion }, values) {
  const sums = /(?:the region|lies at) (\S+?)\.?(?: |$)/.exec(toRegion)[1];
  return new Function(...Object.keys(values), `return [${sums}].map(Math.round)`)(...Object.values(values));
}

test('an entry that is found in a view is the one that is saved, shown sharp and cited', async () => {
  const whole = await save('1');
  expect(whole).toMatchObject({ width: 2100, view: { width: 2000, original: ORIGINAL } });
  const region = reckon(whole.view, { x: 1000, y: 238, w: 400, h: 190.5 }).join();
  expect(region).toBe(IN_PIXELS);

  const coarse = await view('1', '--region', region);
  await expectEntry(coarse, 1, 420);
  expect(coarse.sharper).toContain(`--region ${region}`);

  const part = await save('1', '--region', region);
  await expectEntry(part, 1, 840);
  const inner = { x: 2300, y: 510, width: 500, height: 380 };
  const sharp = await view('1', '--region', '2300,510,500,380');
  await expectEntry(sharp, 1, 500, inner);
  expect([sharp.savedRegion, sharp.sharper]).toEqual([region, undefined]);
  expect(reckon(sharp, { x: 10, y: 20, w: 30, h: 40 })).toEqual([2310, 530, 30, 40]);
  expect(await view('1', '--region', '2000,500,840,400')).toMatchObject({ width: 420, savedRegion: null });

  expect(await computer.ok('cite', 'B1:1', '--region', IN_PER_CENT)).toMatchObject({
    path: part.path,
    text: expect.stringContaining(`region ${region}`),
  });
  expect(await computer.ok('cite', 'B1:1')).toMatchObject({
    path: whole.path,
    regions: [{ region, path: part.path }],
  });

  rmSync(part.path);
  await expectEntry(await view('1', '--region', region), 1, 420);
});

test('per cent name the same pixels, also of an image that is not filed, and are not saved twice', async () => {
  const part = await save('2', '--region', IN_PER_CENT);
  expect(part.region).toBe(IN_PIXELS);
  await expectEntry(part, 2, 840);
  for (const region of [IN_PER_CENT, IN_PIXELS]) {
    expect(await save('2', '--region', region)).toMatchObject({ alreadyFiled: true, path: part.path });
    await expectEntry(await view('2', '--region', region), 2, 840);
  }
  expect(await view('2', '--region', '0,0,9,9')).toMatchObject({
    code: 'not-found',
    message: expect.stringContaining(IN_PIXELS),
  });
});

test.for([90, 180, -90, 7.5])('a view turned by %d° says where its points lie', async (angle) => {
  const number = String(Math.round(200 + angle));
  const spot = {
    input: { create: { width: 20, height: 20, channels: 3, background: 'black' } },
    left: 690,
    top: 290,
  };
  const paper = sharp({
    create: { width: 2600 + Number(number), height: 900, channels: 3, background: 'white' },
  });
  await paper
    .composite([spot])
    .png()
    .toFile(join(dir, `${number}.png`));
  await computer.ok('media', 'add', join(dir, `${number}.png`), '--recordset', 'B1');
  const turned = await view(number, '--region', '100,200,2400,600', `--rotate=${angle}`);
  const tones = await sharp(turned.path).greyscale().raw().toBuffer();
  const dark = [...tones.keys()].filter((at) => tones[at] < 100);
  const mean = (of) => dark.reduce((sum, at) => sum + of(at) + 0.5, 0) / dark.length;
  const [x, y] = reckon(turned, {
    x: mean((at) => at % turned.width),
    y: mean((at) => Math.floor(at / turned.width)),
  });
  expect(Math.hypot(x - 700, y - 300)).toBeLessThan(3);
});

test("pixels counted in the human's smaller copy are not taken for the archive's", async () => {
  writeFileSync(join(dir, '3.jpg'), await pageOf(3).jpeg(1050));
  await computer.ok(
    'media',
    'add',
    join(dir, '3.jpg'),
    '--recordset',
    'B1',
    '--at',
    'https://regions.example/book',
  );
  await expectEntry(await view('3', '--region', '525,125,210,100'), 3, 210);
  const refusal = await save('3', '--region', '525,125,210,100');
  expect(refusal.code).toBe('bad-region');
  const [advised] = /pct:\S+/.exec(refusal.hint);
  expect(advised).toBe(IN_PER_CENT);
  await expectEntry(await save('3', '--region', advised), 3, 840);
  await expectEntry(await view('3', '--region', advised), 3, 840);
});

test('a region outlives a sharper save, but not the replacement of a wrong page', async () => {
  saver.shows = pyramid(40);
  await save('4', '--detail', 'shown');
  await save('4', '--region', IN_PIXELS);
  await save('4');
  await expectEntry(await view('4', '--region', IN_PIXELS), 40, 840);

  saver.shows = pyramid();
  await save('4', '--replace');
  await expectEntry(await view('4', '--region', IN_PIXELS), 4, 420);
  await expectEntry(await save('4', '--region', IN_PIXELS), 4, 840);
  await expectEntry(await view('4', '--region', IN_PIXELS), 4, 840);
});

test('a file that the server has shrunk does not pass as full, and its regions count in the original', async () => {
  saver.shows = async (order) => ({ ...(await pyramid()(order)), bytes: await pageOf(5).jpeg(2100) });
  const { stdout } = await computer.run(['media', 'save', 'T1', '--image', '5', '--detail', 'full']);
  expect(stdout).toContain('is not at full size');
  expect(await save('5', '--detail', 'full')).toMatchObject({
    ...{ alreadyFiled: true, width: 2100, original: ORIGINAL },
    source: { detail: 'readable', shrunk: true },
  });
  await expectEntry(await view('5', '--region', IN_PIXELS), 5, 420);
});

test.for(['pct:100,0,5,5', 'pct:0,0,0,5', 'pct:0,0,500,300', 'pct:1,2,3', '1.5,2,3,4', 'pct:-1,0,5,5'])(
  '%s is no region',
  async (region) => expect((await view('1', `--region=${region}`)).code).toBe('usage'),
);
