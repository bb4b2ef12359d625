import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkMarks, scan } from '../practice/scans.ts';
import { inProcessComputer } from '../rig/in-process.ts';

const computer = inProcessComputer();
const page = scan(57, 2600, 1500);
const AT = ['--at', 'https://permitted.example/book/40'];

beforeAll(async () => {
  await computer.startResearch();
  await computer.ok('recordset', 'add', 'Baptisms');
  await computer.ok('task', 'add', 'Find Anna', '--where', 'B1');
  await computer.human(['allow', 'archive', 'permitted.example', '--way', 'browser']);
  writeFileSync(join(computer.dir, '57.jpg'), await page.jpeg());
  await computer.ok('media', 'add', join(computer.dir, '57.jpg'), '--recordset', 'B1');
});
afterAll(() => computer.remove());

describe('media save says in one line what is missing, and changes nothing', () => {
  const research = () => readFileSync(join(computer.cwd, 'research.db'));
  test.for([
    ['an unknown task', ['T9', '--image', '40', ...AT], 1, /no task T0009.*strom task list/],
    ['an unknown book', ['T1', '--image', '40', '--recordset', 'B9', ...AT], 1, /no book B0009/],
    ['a bad number', ['T1', '--image', 'forty', ...AT], 2, /no image number/],
    ['a bad region', ['T1', '--image', '40', '--region', '1,2,0,4', ...AT], 2, /no region/],
    ['a bad address', ['T1', '--image', '40', '--at', 'file:///etc/hosts'], 1, /not a web address/],
    ['no address at all', ['T1', '--image', '40'], 1, /no address.*--at/],
    ['neither task nor folder', ['--image', '40', ...AT], 2, /task or a folder/],
    ['a file as the folder', ['--image', '40', '--to', 'research.db', ...AT], 1, /not a folder/],
    [
      'no permission',
      ['T1', '--image', '40', '--at', 'https://other.example/1'],
      1,
      /allow archive other\.example --way browser/,
    ],
    ['no browser', ['T1', '--image', '40', ...AT], 1, /No browser.*Start Chrome/],
  ])('%s', async ([, args, code, words]) => {
    const before = research();
    const result = await computer.run(['media', 'save', ...args]);
    expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(words) });
    expect(result.stderr.trimEnd()).not.toContain('\n');
    expect(research().equals(before)).toBe(true);
  });

  test('another agent than Claude Code', async () => {
    await computer.ok('config', 'set', 'agent.kind', 'other');
    expect((await computer.agent('media', 'save', 'T1', '--image', '40', ...AT)).json.code).toBe(
      'agent-not-claude',
    );
  });
});

test('media save of a filed image needs no browser, address or permission', async () => {
  for (const at of [[], ['--at', 'https://other.example/1']]) {
    const saved = await computer.ok('media', 'save', 'T1', '--image', '57', ...at);
    expect(saved).toMatchObject({ alreadyFiled: true, width: 2600, view: { width: 2000 } });
  }
  expect((await computer.ok('task', 'show', 'T1')).state).toBe('open');
});

describe('media view', () => {
  test('cuts out a region at its own size, and leaves the scan alone', async () => {
    const view = await computer.ok('media', 'view', 'B1:57', '--region', '256,256,600,300');
    const check = await checkMarks(view.path, page, { x: 256, y: 256, width: 600, height: 300 });
    expect(check).toMatchObject({ width: 600, height: 300, marks: 2, wrong: [] });
    const [filed] = await computer.ok('media', 'list');
    expect(readFileSync(filed.path).equals(await page.jpeg())).toBe(true);
  });

  test('turns the region clockwise', async () => {
    const view = await computer.ok('media', 'view', 'B1:57', '--region', '256,256,600,300', '--rotate', '90');
    const back = await sharp(view.path).rotate(-90).toBuffer();
    expect(await checkMarks(back, page, { x: 256, y: 256, width: 600, height: 300 })).toMatchObject({
      marks: 2,
      wrong: [],
    });
  });

  test('scales a whole scan down, says so, and stretches its contrast', async () => {
    const [plain, stretched] = [
      await computer.ok('media', 'view', 'B1:57'),
      await computer.ok('media', 'view', 'B1:57', '--contrast'),
    ];
    expect(plain).toMatchObject({ width: 2000, scale: 2000 / 2600, scan: { width: 2600 } });
    const spread = async ({ path }) => (await sharp(path).stats()).channels[0].stdev;
    expect(await spread(stretched)).toBeGreaterThan((await spread(plain)) * 1.1);
  });

  test.for([
    [['B1:58'], 'not-found'],
    [['B1:57', '--region', '2500,0,200,200'], 'bad-region'],
    [['B1:57', '--rotate', 'left'], 'usage'],
  ])('refuses %j', async ([args, code]) => {
    expect((await computer.agent('media', 'view', ...args)).json.code).toBe(code);
  });
});
