import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { computerForTest } from '../rig/backups.ts';
import { ROOT } from '../rig/computer.ts';
import { put, treeOf } from '../rig/files.ts';

async function exported() {
  const computer = computerForTest();
  await computer.startResearch();
  const out = join(computer.dir, 'out');
  await computer.ok('export', '--to', out);
  await computer.ok('task', 'add', 'Find Marie');
  return { computer, out, again: ['export', '--to', out, '--replace', '--json'] };
}

it.each([
  ['the disk is full at the first file', 'disk-faults.cjs', { FAULT: 'full', FAULT_AT: '1' }, 'disk-full'],
  ['the disk is full at the second', 'disk-faults.cjs', { FAULT: 'full', FAULT_AT: '2' }, 'disk-full'],
  ['the second is open in a spreadsheet', 'backup-faults.cjs', { HELD: 'images.csv' }, 'file-access'],
])('where %s, the earlier export stays whole', async (_, rig, faults, code) => {
  const { computer, out, again } = await exported();
  const before = treeOf(out);
  const env = { NODE_OPTIONS: `--require ${join(ROOT, 'tests/rig', rig)}`, ...faults };
  expect((await computer.spawn(again, { env })).json.code).toBe(code);
  expect(treeOf(out)).toEqual(before);
  expect((await computer.run(again)).code).toBe(0);
  expect(treeOf(out)['research.json']).toContain('Find Marie');
});

it.each([
  ['research.json', () => '{"format": 1, "family": "Horák"}'],
  ['images.csv', () => 'photo,who\r\n1.jpg,Anna\r\n'],
  ['images.csv', (ours) => ours.replace('\r\n', ',my notes\r\n')],
])("the user's own %s is never written over", async (name, content) => {
  const { computer, out, again } = await exported();
  put(join(out, name), content(readFileSync(join(out, name), 'utf8')));
  const before = treeOf(out);
  expect((await computer.run(again)).json).toMatchObject({
    code: 'file-exists',
    message: expect.stringContaining('no export'),
  });
  expect(treeOf(out)).toEqual(before);
});
