import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { pageMethods } from '../../native-host/entries/browser/page-methods.ts';
import { holdingOf } from '../../native-host/research/holding.ts';
import { getImage } from '../../native-host/research/images.ts';
import { waitOf } from '../../native-host/research/waits.ts';
import { fileImage } from '../../native-host/scans/intake/filing.ts';
import { jpeg } from '../practice/saved-files.ts';
import { scan } from '../practice/scans.ts';
import { causes, scratchDesk } from '../rig/desk.ts';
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
    downloadedFrom: 'https://anna:secret@scans.example/print?id=7',
    referrer: 'about:blank',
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
  const { source } = getImage(research, 1, '40');
  expect([source.downloadedFrom, source.referrer]).toEqual(['https://scans.example/print?id=7', undefined]);
});

test('the page lists an unconfirmed picture, shows it, and takes a yes or no only for that very picture', async () => {
  const desk = scratchDesk();
  const { machine, research } = desk;
  const book = desk.book({ url: 'https://digi.ceskearchivy.cz/2311' });
  const page = pageMethods({ machine, env: { STROM_GUARD_HOME: machine.home }, changed: vi.fn() });
  async function claim(number, shown, region = null) {
    const source = { way: 'file', time: research.time() };
    const bytes = await scan(shown, 3000, 2000).jpeg();
    const { image } = await fileImage(
      research,
      { book, number, region, numberedBy: 'claim', bytes, source },
      'replace',
    );
    return { research: research.dir, recordset: 'B1', number, region, sha256: image.sha256 };
  }
  const listed = async () =>
    (await page['waiting.list']({ skip: 0, limit: 1, search: '', near: '' })).unconfirmed.flatMap(
      ({ images }) => images,
    );
  const [stale, right, part, wrong] = [
    await claim('40', 1),
    await claim('40', 40),
    await claim('40', 2, '0,0,9,9'),
    await claim('41', 3),
  ];
  expect(await listed()).toMatchObject([
    { number: '40', url: 'https://digi.ceskearchivy.cz/2311/40' },
    { region: '0,0,9,9' },
    { number: '41' },
  ]);
  expect((await sharp(Buffer.from(await page['waiting.picture'](right), 'base64')).metadata()).width).toBe(
    1400,
  );
  expect(await page['waiting.download.picture']({ path: put(join(desk.dir, 'a.jpg'), '<html>') })).toBe(null);

  await expect(page['waiting.confirm'](stale)).rejects.toMatchObject({ code: 'image-changed' });
  await page['waiting.confirm'](right);
  await expect(page['waiting.reject'](right)).rejects.toMatchObject({ code: 'image-changed' });
  await page['waiting.reject'](wrong);
  await expect(claim('41', 3)).rejects.toMatchObject({ code: 'set-aside' });
  expect([desk.held(), await listed()]).toMatchObject([['40'], [{ region: '0,0,9,9' }]]);
  expect(holdingOf(research, book, '40').parts).toEqual([]);
  await page['waiting.confirm'](part);
  expect([await listed(), holdingOf(research, book, '40').parts.length]).toEqual([[], 1]);
});

test('an answer about a file in the folder counts only for the picture that was shown', async () => {
  const desk = scratchDesk();
  const { machine, research } = desk;
  const task = desk.wait({ images: `B${desk.book()}:40-41` });
  const page = pageMethods({ machine, env: { STROM_GUARD_HOME: machine.home }, changed: vi.fn() });
  await task.save('40 left.jpg', jpeg(1));
  await desk.take();
  const { id, problems } = waitOf(research, task.id);
  const { identity, pictures } = problems[0].question;
  const shown = await page['waiting.question.pictures']({
    research: research.dir,
    hashes: [pictures[0].sha256],
  });
  expect((await sharp(Buffer.from(shown[identity], 'base64')).metadata()).width).toBe(160);

  const answer = (file) =>
    page['waiting.question.answer']({
      research: research.dir,
      task: 'T1',
      wait: id,
      replace: false,
      answers: [{ file, identity, numbers: '40' }],
    });
  put(join(task.folder, '..', 'outside.jpg'), await jpeg(1));
  await expect(answer('../outside.jpg')).rejects.toMatchObject({ code: 'wait-changed' });
  await task.save('40 left.jpg', jpeg(2));
  expect([causes(await answer('40 left.jpg')), desk.held(), task.left()]).toEqual([
    { '40 left.jpg': 'not-as-shown' },
    [],
    ['40 left.jpg'],
  ]);
});
