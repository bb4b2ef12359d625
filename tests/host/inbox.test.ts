import fs, {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { expectDownload } from '../../native-host/research/expected-downloads.ts';
import { takeInbox } from '../../native-host/scans/intake/inbox.ts';
import { sha256Of } from '../../native-host/scans/intake/sha256.ts';
import { InboxWatcher } from '../../native-host/entries/browser/inbox-watcher.ts';
import { getBook, storeBook } from '../../native-host/research/books.ts';
import { notesOf } from '../../native-host/research/tasks.ts';
import { endWait, waitOf } from '../../native-host/research/waits.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';
import { causes, scratchDesk } from '../rig/desk.ts';
import { put } from '../rig/files.ts';

function waitingFor(images) {
  const desk = scratchDesk();
  desk.book();
  const task = desk.wait({ images });
  const saveAll = (names) => Promise.all(names.map((name, seed) => task.save(name, jpeg(seed))));
  /** Sets the clock to some time after the file's last change. */
  const after = (path, ms) => desk.clock.advance(statSync(path).ctimeMs + ms - desk.machine.wall());
  return { ...desk, task, saveAll, after, glance: () => takeInbox(desk.research, { waitsForFresh: false }) };
}

describe('files with a number', () => {
  it('go in under the names that people give them, past partial downloads and litter', async () => {
    const { task, take, saveAll, bytesOf, research } = waitingFor('B1:9a,40-45');
    const names = [' 9A.jpg', '40.JPG', '041.jpeg', '42.jfif', '43.jpg.jpg', '44 (1).jpg', '45'];
    const litter = ['.DS_Store', '._40.JPG', '46.jpg.crdownload', '47.jpg.part', 'Thumbs.db'];
    await saveAll([...names, ...litter]);
    await task.save('47.jpg', '');
    expect(await take()).toMatchObject({ refused: [], woken: [task.id] });
    for (const [seed, number] of ['9a', '40', '41', '42', '43', '44', '45'].entries())
      expect(bytesOf(number)).toEqual(await jpeg(seed));
    expect(task.left()).toEqual([...litter, '47.jpg'].sort());
    expect(notesOf(research, task.id)).toMatchObject([{ text: 'The images are in: B0001:9a, 40-45.' }]);
  });

  it('stay if no task asks for the number, or two claim it; the wait says why until that is mended', async () => {
    const { task, take, saveAll, held, research } = waitingFor('B1:40-41');
    const [, second, stray] = await saveAll(['40.jpg', '40 (1).jpg', '14.jpg', '41.jpg']);
    expect(causes(await take())).toEqual({
      '40.jpg': 'two-files',
      '40 (1).jpg': 'two-files',
      '14.jpg': 'not-asked',
    });
    expect([held(), task.state()]).toEqual([['41'], 'waiting']);
    expect(
      waitOf(research, task.id)
        .problems.map(({ file }) => file)
        .sort(),
    ).toEqual(task.left());
    rmSync(stray);
    rmSync(second);
    expect((await take()).woken).toEqual([task.id]);
  });

  it('are one image where the same file was saved twice', async () => {
    const { task, take } = waitingFor('B1:40');
    for (const name of ['40.jpg', '40 (1).jpg']) await task.save(name, jpeg(1));
    expect(await take()).toMatchObject({ taken: [{ number: '40' }], refused: [] });
    expect(task.left()).toEqual([]);
  });

  it('all stay when one is a duplicate, since the numbers may have slipped', async () => {
    const { task, take, held } = waitingFor('B1:40-42');
    await task.save('40.jpg', jpeg(1));
    await take();
    await task.save('41.jpg', jpeg(1));
    await task.save('42.jpg', jpeg(2));
    expect(causes(await take())).toEqual({ '41.jpg': 'duplicate', '42.jpg': 'batch-refused' });
    expect([held(), task.left()]).toEqual([['40'], ['41.jpg', '42.jpg']]);
  });

  it('are taken late, after the wait has ended', async () => {
    const { task, take, saveAll, held, research } = waitingFor('B1:40');
    endWait(research, waitOf(research, task.id), 'page', 'Later.');
    await saveAll(['40.jpg', '99.jpg']);
    expect(causes(await take())).toEqual({ '99.jpg': 'not-asked' });
    expect(held()).toEqual(['40']);
  });

  it('are all taken by a wait without numbers, which goes on', async () => {
    const { task, take, saveAll, held } = waitingFor('B1');
    await saveAll(['7.jpg', '812.jpg', 'scan.jpg']);
    expect(causes(await take())).toEqual({ 'scan.jpg': 'unnumbered' });
    expect([held(), task.state()]).toEqual([['7', '812'], 'waiting']);
  });
});

describe('files without a number', () => {
  it('take the missing numbers in natural order, on an exact count', async () => {
    const { task, take, saveAll, bytesOf } = waitingFor('B1:40-43');
    await saveAll(['scan_2.jpg', '41.jpg', 'scan_10.jpg', 'scan_11.jpg']);
    await task.save('notes.txt', 'from the reading room');
    await take();
    for (const seed of [0, 1, 2, 3]) expect(bytesOf(String(40 + seed))).toEqual(await jpeg(seed));
  });

  it.each([[['a.jpg']], [['a.jpg', 'b.jpg', 'c.jpg']]])('stay on any other count: %j', async (names) => {
    const { task, take, saveAll } = waitingFor('B1:40-41');
    await saveAll(names);
    expect((await take()).refused[0].reason).toContain(`without a number: ${names.length}, missing: 2`);
    expect(task.left()).toEqual(names);
  });

  it('stay when a broken one among them would shift the rest', async () => {
    const { task, take, saveAll, held } = waitingFor('B1:40-41');
    await saveAll(['scan_1.jpg', 'scan_3.jpg']);
    await task.save('scan_2.jpg', '');
    expect(causes(await take())).toEqual({
      'scan_1.jpg': 'order-unsure',
      'scan_2.jpg': 'empty',
      'scan_3.jpg': 'order-unsure',
    });
    expect(held()).toEqual([]);
  });

  it('are known again when a crash has left them behind, and take no further number', async () => {
    const { task, take, wait, held } = waitingFor('B1:40-41');
    await task.save('scan.pdf', scannedPdf([1, 2]));
    await take();
    wait({ images: 'B1:50-51' });
    await task.save('scan.pdf', scannedPdf([1, 2]));
    expect((await take()).refused).toEqual([]);
    expect([held(), task.left()]).toEqual([['40', '41'], []]);
  });
});

describe('a file that is being written', () => {
  it('is left until it has stood still for 3 s, and never taken half', async () => {
    const { task, after, glance, bytesOf } = waitingFor('B1:40');
    const bytes = await jpeg(1);
    const path = await task.save('40.jpg', bytes.subarray(0, 2000));
    after(path, 2900);
    expect(await glance()).toMatchObject({ pending: [path], taken: [], refused: [] });
    after(path, 3100);
    expect(causes(await glance())).toEqual({ '40.jpg': 'damaged' });
    appendFileSync(path, bytes.subarray(2000));
    after(path, 2900);
    expect((await glance()).taken).toEqual([]);
    after(path, 3100);
    await glance();
    expect(bytesOf('40')).toEqual(bytes);
  });

  it("is not mistaken by a copier's old date, nor kept for ever by a camera's future one", async () => {
    const { saveAll, after, glance, held } = waitingFor('B1:40-41');
    const [old, future] = await saveAll(['40.jpg', '41.jpg']);
    utimesSync(old, 1e9, 1e9);
    utimesSync(future, 4e9, 4e9);
    after(old, 100);
    expect((await glance()).pending).toHaveLength(2);
    after(future, 3100);
    await glance();
    expect(held()).toEqual(['40', '41']);
  });

  it('holds back the files without a number, and a rival for its own', async () => {
    const { task, saveAll, after, glance, held, machine } = waitingFor('B1:40-42');
    const paths = await saveAll(['a.jpg', '41.jpg', '42.jpg']);
    const late = await task.save('41 (1).jpg', jpeg(9));
    after(paths[0], 9000);
    utimesSync(late, new Date(), new Date(machine.wall()));
    await glance();
    expect(held()).toEqual(['42']);
  });

  it('is not removed when another is saved in its place during the intake', async () => {
    const { task, after, research, bytesOf } = waitingFor('B1:40');
    const [first, second] = [await jpeg(1), await jpeg(2)];
    const path = await task.save('40.jpg', first);
    after(path, 3100);
    await takeInbox(research, { onProgress: () => writeFileSync(path, second) });
    expect([bytesOf('40'), readFileSync(path)]).toEqual([first, second]);
  });
});

describe('what else is in the folder', () => {
  it('a link is not followed, nor is a folder entered or a huge file read', async () => {
    const { task, take, dir, held } = waitingFor('B1:40-42');
    const outside = put(join(dir, 'private.jpg'), await jpeg(1));
    symlinkSync(outside, join(task.folder, '40.jpg'));
    mkdirSync(join(task.folder, '41'));
    truncateSync(await task.save('42.jpg', jpeg(2)), 501 * 1024 * 1024);
    expect(causes(await take())).toEqual({ '40.jpg': 'link', 41: 'not-a-file', '42.jpg': 'too-large' });
    expect([held(), existsSync(outside)]).toEqual([[], true]);
  });

  it("a link in the folder's own place is not followed", async () => {
    const { task, take, dir, held } = waitingFor('B1:40');
    const outside = put(join(dir, 'photos', '40.jpg'), await jpeg(1));
    rmSync(task.folder, { recursive: true });
    symlinkSync(join(dir, 'photos'), task.folder);
    await take();
    expect([held(), existsSync(outside)]).toEqual([[], true]);
  });

  it('a folder is found when a sync has changed the Unicode form of its name', async () => {
    const desk = scratchDesk();
    desk.book({ title: 'Třeboň' });
    const task = desk.wait({ images: 'B1:40' });
    await task.save('40.jpg', jpeg(1));
    renameSync(task.folder, task.folder.normalize('NFD'));
    expect((await desk.take()).woken).toEqual([task.id]);
  });
});

describe('a save through Downloads', () => {
  async function started() {
    const desk = waitingFor('B1:40');
    const bytes = await jpeg(1);
    const source = { way: 'browser', time: desk.research.time(), url: 'https://www.mza.cz/book/40' };
    expectDownload(desk.research, {
      name: 'strom-T0001-40.jpg',
      task: 1,
      book: 1,
      number: '40',
      sha256: sha256Of(bytes),
      source,
    });
    return { ...desk, bytes, download: (name, content) => put(join(desk.dir, 'Downloads', name), content) };
  }

  it("is known by its bytes, and another research's file of that name is left", async () => {
    const { take, download, bytes, bytesOf } = await started();
    const foreign = download('strom-T0001-40.jpg', await jpeg(2));
    const ours = download('strom-T0001-40 (1).jpg', bytes);
    expect(await take()).toMatchObject({ taken: [{ source: { way: 'browser' } }], woken: [1], heldBack: [] });
    expect([bytesOf('40'), existsSync(foreign), existsSync(ours)]).toEqual([bytes, true, false]);
  });

  it("is not forgotten for one of the same number from the task's other book", async () => {
    const { take, download, bytes, bytesOf, research, book } = await started();
    const [other, source] = [await jpeg(2), { way: 'browser', time: research.time() }];
    expectDownload(research, {
      name: 'strom-T0001-40.jpg',
      task: 1,
      book: book(),
      number: '40',
      sha256: sha256Of(other),
      source,
    });
    download('strom-T0001-40.jpg', bytes);
    download('strom-T0001-40 (1).jpg', other);
    await take();
    expect([bytesOf('40', 1), bytesOf('40', 2)]).toEqual([bytes, other]);
  });

  it("keeps no file out of the research's own folders when Downloads may not be read", async () => {
    const { take, download, task } = await started();
    download('other.txt', '');
    await task.save('40.jpg', jpeg(2));
    const { readdirSync } = fs;
    const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((dir, ...more) => {
      if (dir.endsWith('Downloads')) throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
      return readdirSync(dir, ...more);
    });
    syncBuiltinESMExports();
    onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports()));
    const intake = await take();
    expect([causes(intake), intake.woken]).toEqual([{ Downloads: 'unreadable' }, [task.id]]);
  });

  it('is held back after 5 s, and filed when the human lets it through', async () => {
    const { clock, glance, download, bytes, research, task } = await started();
    clock.advance(4900);
    expect((await glance()).heldBack).toEqual([]);
    clock.advance(100);
    expect((await glance()).heldBack).toMatchObject([{ number: '40', site: 'www.mza.cz' }]);
    expect(waitOf(research, 1).heldBack).toEqual({ number: '40', site: 'www.mza.cz' });
    download('strom-T0001-40.jpg', bytes);
    await glance();
    expect(task.state()).toBe('open');
  });
});

describe('the watcher', () => {
  function watching(images) {
    const desk = waitingFor(images);
    const seen = { intakes: 0, changes: 0, failing: false };
    const requester = { ...desk.requester, changed: async () => void seen.changes++ };
    const watcher = new InboxWatcher(requester, async () => {
      seen.intakes++;
      if (seen.failing) throw new Error('It crashed.');
      return desk.glance();
    });
    async function look(times = 3) {
      for (let time = 0; time < times; time++) await watcher.look().then(() => watcher.idle);
    }
    return { ...desk, seen, look };
  }

  it('starts an intake only once a file has settled, and tells the pages', async () => {
    const { task, look, after, seen } = watching('B1:40');
    const path = await task.save('40.jpg', jpeg(1));
    after(path, 1000);
    await look();
    expect(seen).toMatchObject({ intakes: 0, changes: 1 });
    after(path, 3100);
    await look();
    expect([seen.intakes, seen.changes, task.state()]).toEqual([1, 2, 'open']);
  });

  it('leaves a refused file alone until a wait asks for it', async () => {
    const { task, look, after, seen, clock, wait, held } = watching('B1:40');
    after(await task.save('41.jpg', jpeg(1)), 3100);
    await look();
    clock.advance(60_000);
    await look();
    expect(seen.intakes).toBe(1);
    wait({ images: 'B1:41' });
    await look();
    expect(held()).toEqual(['41']);
  });

  it("takes a file past the book's end once the count is mended", async () => {
    const { task, look, after, research, held } = watching('B1');
    const countIs = (count) => storeBook(research, { ...getBook(research, 1), count });
    countIs(40);
    after(await task.save('41.jpg', jpeg(1)), 3100);
    await look();
    expect([waitOf(research, 1).problems[0].code, task.left()]).toEqual(['not-in-book', ['41.jpg']]);
    countIs(41);
    await look();
    expect(held()).toEqual(['41']);
  });

  it('clears a complaint when its file is taken away', async () => {
    const { task, look, after, research } = watching('B1:40');
    const path = await task.save('40.jpg', '');
    after(path, 3100);
    await look();
    expect(waitOf(research, 1).problems).toHaveLength(1);
    rmSync(path);
    await look();
    expect(waitOf(research, 1).problems).toEqual([]);
  });

  it('tries a failed intake again after 30 s', async () => {
    const { task, look, after, seen, clock } = watching('B1:40');
    seen.failing = true;
    after(await task.save('40.jpg', jpeg(1)), 3100);
    await look();
    seen.failing = false;
    clock.advance(29_000);
    await look();
    expect(seen.intakes).toBe(1);
    clock.advance(1000);
    await look();
    expect(task.state()).toBe('open');
  });
});
