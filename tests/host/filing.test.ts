import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { addFiles } from '../../native-host/scans/intake/add-files.ts';
import { fileImage } from '../../native-host/scans/intake/filing.ts';
import { listImages } from '../../native-host/research/images.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';
import { causes, scratchDesk } from '../rig/desk.ts';
import { put, readJson } from '../rig/files.ts';

function withBook(facts) {
  const desk = scratchDesk();
  desk.book(facts);
  const { research } = desk;
  const source = { way: 'browser', time: '2026-03-14T10:00:00.000Z' };
  return {
    ...desk,
    file: async (number, bytes, whenTaken = 'refuse', more = {}) =>
      fileImage(
        research,
        { bytes: await bytes, book: 1, number, numberedBy: 'viewer', source, ...more },
        whenTaken,
      ),
    shelved: () =>
      readdirSync(research.path('media/B0001'))
        .filter((name) => !name.endsWith('.json'))
        .sort(),
    /** `files` are `[name, content, numbers]`. */
    async add(files, more = {}) {
      const given = [];
      for (const [name, content, numbers = []] of files)
        given.push({ path: put(join(desk.dir, name), await content), name: basename(name), numbers });
      return addFiles(research, {
        book: 1,
        files: given,
        givenBy: 'human',
        replace: false,
        source: { way: 'file' },
        ...more,
      });
    },
  };
}

const picturesOf = (research) => listImages(research).map(({ path }) => readFileSync(research.path(path)));

describe('a number that is held', () => {
  it('refuses other bytes, and takes the same bytes as saved', async () => {
    const { file, shelved } = withBook();
    const { image } = await file('40', jpeg(1));
    await expect(file('40', jpeg(2))).rejects.toMatchObject({ code: 'number-taken' });
    expect((await file('40', jpeg(1))).image).toEqual(image);
    expect(shelved()).toEqual(['40.jpg']);
  });

  it('keeps a replaced image under another name, and can go back to it', async () => {
    const { file, shelved, bytesOf, research } = withBook();
    await file('40', jpeg(1));
    await file('40', jpeg(2), 'replace');
    expect(picturesOf(research)).toEqual([await jpeg(1), await jpeg(2)]);
    await file('40', jpeg(1), 'replace');
    expect(bytesOf('40')).toEqual(await jpeg(1));
    expect(picturesOf(research)).toEqual([await jpeg(1), await jpeg(2), await jpeg(1)]);
    expect(shelved()).toEqual(['40.jpg', 'set-aside']);
  });

  it('yields to a sharper save only', async () => {
    const { file } = withBook();
    await file('40', jpeg(1));
    await expect(file('40', jpeg(2), 'sharper')).rejects.toMatchObject({ code: 'number-taken' });
    expect((await file('40', jpeg(1, 240, 160), 'sharper')).image).toMatchObject({
      path: 'media/B0001/40.jpg',
      width: 240,
    });
  });
});

it('refuses the same bytes under another number or book, until the slip has been replaced', async () => {
  const { file, book } = withBook();
  await file('40', jpeg(1));
  await expect(file('41', jpeg(1), 'replace')).rejects.toMatchObject({
    code: 'duplicate',
    message: /B0001:40/,
  });
  await expect(file('40', jpeg(1), 'refuse', { book: book() })).rejects.toMatchObject({ code: 'duplicate' });
  await file('40', jpeg(2), 'replace');
  expect((await file('41', jpeg(1))).image.number).toBe('41');
});

it('files a region beside its image, and ends no wait by it', async () => {
  const { file, wait, shelved } = withBook();
  const task = wait({ images: 'B1:40' });
  await file('40', jpeg(1), 'sharper', { region: '0,0,120,80' });
  expect(task.state()).toBe('waiting');
  await file('40', jpeg(1));
  expect([task.state(), shelved()]).toEqual(['open', ['40.jpg', '40.region-0-0-120-80.jpg']]);
});

describe("the human's hand in media/", () => {
  it('a file that they put there is never written over', async () => {
    const { file, research } = withBook();
    const theirs = put(research.path('media/B0001/40.jpg'), 'mine');
    expect((await file('40', jpeg(1))).image.path).toBe('media/B0001/40.v2.jpg');
    expect(readFileSync(theirs, 'utf8')).toBe('mine');
  });

  it('a scan that they deleted or edited is filed again when it comes again', async () => {
    const { file, research, bytesOf } = withBook();
    const path = research.path((await file('40', jpeg(1))).image.path);
    rmSync(path);
    await file('40', jpeg(1));
    expect(readFileSync(path)).toEqual(await jpeg(1));
    writeFileSync(path, 'edited');
    await file('40', jpeg(1));
    expect([bytesOf('40'), String(picturesOf(research)[0])]).toEqual([await jpeg(1), 'edited']);
  });

  it('a replaced scan that they edited does not win its number back when it comes again', async () => {
    const { file, research, bytesOf } = withBook();
    await file('40', jpeg(1));
    await file('40', jpeg(2), 'replace');
    writeFileSync(research.path(listImages(research)[0].path), 'edited');
    await expect(file('40', jpeg(1))).rejects.toMatchObject({ code: 'number-taken' });
    expect(bytesOf('40')).toEqual(await jpeg(2));
  });
});

it('writes the citation beside the scan', async () => {
  const facts = {
    url: 'https://digi.ceskearchivy.cz/2311',
    callNumber: 'TŘ 12',
    place: 'Třeboň',
    years: '1784-1812',
  };
  const { file, research } = withBook(facts);
  const { image } = await file('57', jpeg(1));
  expect(readJson(research.path(`${image.path}.json`))).toMatchObject({
    citation:
      'Státní oblastní archiv v Třeboni (DigiArchiv), Baptisms, TŘ 12, Třeboň, 1784-1812, image 57, https://digi.ceskearchivy.cz/2311/57 (accessed 2026-03-14).',
    sha256: image.sha256,
    source: { way: 'browser' },
  });
});

it('leaves nothing behind when the database has no room for the record', async () => {
  const { file, research, shelved } = withBook();
  research.db.get('PRAGMA max_page_count = 1');
  const source = { way: 'browser', time: research.time(), url: `https://a.example/${'x'.repeat(20_000)}` };
  await expect(file('40', jpeg(1), 'refuse', { source })).rejects.toMatchObject({ code: 'disk-full' });
  expect([shelved(), listImages(research), readdirSync(research.path('media/.incoming'))]).toEqual([
    [],
    [],
    [],
  ]);
});

describe('files that the human picks', () => {
  it('take the number given, else the name, and never the order of the missing', async () => {
    const { add, wait, bytesOf, held } = withBook();
    wait({ images: 'B1:40-44' });
    const files = [
      ['7.jpg', jpeg(1), ['41']],
      ['43.jpg', jpeg(2)],
      ['b.jpg', jpeg(5)],
      ['a.pdf', scannedPdf([3, 4])],
    ];
    expect(causes(await add(files))).toEqual({ 'a.pdf': 'unnumbered', 'b.jpg': 'unnumbered' });
    expect([held(), bytesOf('41'), bytesOf('43')]).toEqual([['41', '43'], await jpeg(1), await jpeg(2)]);
  });

  it('are refused one by one where they are absent or broken', async () => {
    const { research, dir, held } = withBook();
    const files = [
      { path: join(dir, 'gone', '39.jpg'), name: '39.jpg', numbers: [] },
      { path: put(join(dir, '40.jpg'), ''), name: '40.jpg', numbers: [] },
      { path: put(join(dir, '41.jpg'), await jpeg(1)), name: '41.jpg', numbers: [] },
      { path: join(dir, '41.jpg', '42.jpg'), name: '42.jpg', numbers: [] },
    ];
    const filing = await addFiles(research, { book: 1, files, replace: false, source: { way: 'file' } });
    expect([causes(filing), held()]).toEqual([
      { '39.jpg': 'absent', '40.jpg': 'empty', '42.jpg': 'absent' },
      ['41'],
    ]);
  });

  it('mend two swapped numbers when they replace each other, and never leave one picture under both', async () => {
    const { add, file, bytesOf } = withBook();
    await file('40', jpeg(2));
    await file('41', jpeg(1));
    const [first, second] = [
      ['40.jpg', jpeg(1)],
      ['41.jpg', jpeg(2)],
    ];
    for (const files of [[first], [first, second, ['41 (1).jpg', jpeg(3)]]])
      expect(causes(await add(files, { replace: true }))['40.jpg']).toBe('duplicate');
    expect((await add([first, second], { replace: true })).refused).toEqual([]);
    expect([bytesOf('40'), bytesOf('41')]).toEqual([await jpeg(1), await jpeg(2)]);
  });

  it('go in with all their pages or none', async () => {
    const { add, file, held } = withBook();
    await file('41', jpeg(9));
    const files = [
      ['a.pdf', scannedPdf([1, 2]), ['40']],
      ['b.pdf', scannedPdf([3, 4]), ['9a']],
      ['c.jpg', jpeg(5), ['1', '2']],
    ];
    expect(causes(await add(files))).toEqual({
      'a.pdf': 'number-taken',
      'b.pdf': 'page-count',
      'c.jpg': 'page-count',
    });
    expect(held()).toEqual(['41']);
  });
});
