import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { darkCorners, savedCase } from '../practice/saved-files.ts';
import { scratchComputer } from '../rig/computer.ts';
import { deskOf, SETTLED } from '../rig/desk.ts';

it('the built command finds the decoders for ZIP, HEIC, JPEG 2000 and PDF, and they print nothing', async () => {
  const computer = scratchComputer();
  const machine = new Machine(computer.home);
  const desk = deskOf(Research.create(machine, join(computer.dir, 'Family'), 'Family'));
  onTestFinished(() => {
    for (const { db } of [desk.research, machine]) db.close();
    computer.remove();
  });
  const task = desk.wait({ images: `B${desk.book()}:1-6` });
  const files = {
    'scans.zip': 'scans.zip',
    '3.heic': 'phone.heic',
    '4.jp2': 'scan.jp2',
    '5.pdf': 'pdf-rotate90.pdf',
  };
  for (const [name, file] of Object.entries(files)) await task.save(name, savedCase(file));
  await task.save('6.heic', savedCase('phone.heic').fill(7, 170, 300));

  const run = (...words) => computer.run([...words, '--json'], { cwd: desk.research.dir, env: SETTLED });
  const { stdout, stderr } = await run('media', 'add', '--inbox', '--waiting');
  expect([JSON.parse(stdout).refused, stderr]).toMatchObject([[{ code: 'damaged' }], '']);
  expect([desk.held(), task.left()]).toEqual([['1', '2', '3', '4', '5'], ['6.heic']]);
  for (const image of ['B1:3', 'B1:4', 'B1:5'])
    expect(await darkCorners(JSON.parse((await run('media', 'view', image)).stdout).path), image).toBe(
      'top left',
    );
});
