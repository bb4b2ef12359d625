import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pageMethods } from '../../native-host/entries/browser/page-methods.ts';
import { waitOf } from '../../native-host/research/waits.ts';
import { scan } from '../practice/scans.ts';
import { scratchDesk } from '../rig/desk.ts';
import { put } from '../rig/files.ts';

test("a page's files are filed by the host's child process, which also hands back a refusal", async () => {
  const desk = scratchDesk();
  const { machine, research } = desk;
  const task = desk.wait({ images: `B${desk.book()}:40` });
  const changed = vi.fn();
  const page = pageMethods({ machine, env: { STROM_GUARD_HOME: machine.home }, changed });
  const path = join(desk.dir, 'picked.jpg');
  put(path, await scan(40, 600, 400).jpeg());
  const order = {
    research: research.dir,
    task: 'T1',
    wait: waitOf(research, task.id).id,
    files: [{ path, name: 'picked.jpg', numbers: '40' }],
    replace: false,
  };

  await expect(page['waiting.download.file']({ ...order, wait: 99 })).rejects.toMatchObject({
    code: 'usage',
  });
  expect(await page['waiting.download.file'](order)).toEqual({
    taken: [{ image: '40', confirmed: true }],
    refused: [],
    woken: ['T0001'],
  });
  expect([desk.held(), task.state(), changed.mock.calls]).toEqual([['40'], 'open', [['waiting']]]);
});
