import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { wholeScan } from '../practice/viewers.ts';
import { savedBy, sha256, startSavingOnScreen } from '../rig/saving.ts';

// Only a real window has the prompt.
const onLinux = process.platform === 'linux';
let stage;
beforeAll(async () => void (stage = onLinux ? await startSavingOnScreen() : undefined));
afterAll(() => stage?.close());

test.skipIf(!onLinux)(
  "a page's first download is filed, and Chrome's own prompt holds back its second",
  async () => {
    const downloads = join(stage.computer.env.HOME, 'Downloads');
    mkdirSync(downloads, { recursive: true });
    const book = await stage.newBook({ path: '/viewer/canvas/40' });
    const served = sha256(await wholeScan(40).jpeg());

    const first = savedBy(await book.saveImage(40, undefined, '--via', 'downloads'));
    expect(first).toMatchObject({ sha256: served, via: 'downloads' });
    savedBy(await stage.computer.agent('media', 'add', '--inbox', '--waiting'));
    expect(book.filed()).toMatchObject([{ number: '40', sha256: served, source: { way: 'browser' } }]);

    const second = await book.saveImage(41, undefined, '--via', 'downloads');
    expect(second.json).toMatchObject({
      code: 'held-back',
      hint: expect.stringContaining(`allow ${book.host} to download multiple`),
    });
    expect(readdirSync(downloads).filter((name) => name.startsWith('strom-'))).toEqual([]);
    expect(book.filed()).toHaveLength(1);
    const { stdout } = await stage.computer.run(['task', 'show', book.task]);
    expect(stdout).toMatch(new RegExp(`held back.*41.*${book.host}`, 'is'));
  },
);
