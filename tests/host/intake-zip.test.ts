import { randomBytes } from 'node:crypto';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { previewOfFile } from '../../native-host/scans/intake/preview.ts';
import { readFiles } from '../../native-host/scans/intake/reading.ts';
import { sha256Of } from '../../native-host/scans/intake/sha256.ts';
import { withStage } from '../../native-host/scans/intake/staging.ts';
import { darkCorners, jpeg, savedCase, scannedPdf } from '../practice/saved-files.ts';
import { causes } from '../rig/desk.ts';
import { waitingFor } from '../rig/scans-in.ts';

const zipOf = (files, options) => Buffer.from(zipSync(files, options));
const [one, two] = [await jpeg(1), await jpeg(2)];

/** Changes the last entry of a ZIP's table of contents. */
function withEntry(zip, change) {
  change(zip.subarray(zip.lastIndexOf('PK\x01\x02')));
  return zip;
}

async function read(zip, more = {}, beforeReading = () => undefined) {
  const { research, dir } = waitingFor('B1:40');
  const path = join(dir, 'scans.zip');
  writeFileSync(path, zip);
  const file = { path, name: 'scans.zip', stats: statSync(path), ...more };
  beforeReading(path);
  return { path, ...(await withStage(research, (stage) => readFiles(stage, [file]))) };
}

describe('a ZIP', () => {
  it('scans.zip gives images 1 and 2, and leaves the folder', async () => {
    const { task, take, bytesOf } = waitingFor('B1:1-2');
    await task.save('scans.zip', savedCase('scans.zip'));
    await take();
    const inside = unzipSync(savedCase('scans.zip'));
    for (const number of ['1', '2']) expect(bytesOf(number).equals(inside[`${number}.jpg`])).toBe(true);
    expect([task.state(), task.left()]).toEqual(['open', []]);
  });

  it('gives way to its files, each with its own name, date and pages', async () => {
    const mtime = new Date(2009, 4, 6, 7, 8, 10);
    const files = { 'Žďár/10.jpg': two, 'Žďár/9.jpg': one, 'book.pdf': await scannedPdf([3, 4, 5]) };
    // As macOS does, it does not say that its names are UTF-8.
    const zip = zipOf(files, { mtime });
    for (let at = 0; (at = zip.indexOf('PK\x01\x02', at + 1)) !== -1;) zip[at + 9] = 0;
    const { path, sound } = await read(zip, { note: 'kept', pick: () => [2] });
    const shared = { note: 'kept', member: { zip: path, modified: mtime.getTime() } };
    expect(sound.toSorted((a, b) => (a.name < b.name ? -1 : 1))).toMatchObject([
      { ...shared, name: '10.jpg', path: `${path}/Žďár/10.jpg` },
      { ...shared, name: '9.jpg', path: `${path}/Žďár/9.jpg` },
      { ...shared, name: 'book.pdf', pages: [{ page: 2 }], original: { extension: 'pdf' } },
    ]);
    expect(sound.map(({ name }) => name).filter((name) => name.endsWith('.jpg'))).toEqual([
      '9.jpg',
      '10.jpg',
    ]);
  });

  it('gives many large files at once, between others that are refused by their first bytes', async () => {
    const large = Buffer.concat([one, randomBytes(1_500_000)]);
    const files = Array.from({ length: 16 }, (_, at) => [`${at}.jpg`, at % 2 ? large : large.subarray(9)]);
    for (const level of [0, 1]) {
      const { sound, unsound } = await read(zipOf(Object.fromEntries(files), { level }));
      expect(sound.map(({ pages }) => pages[0].sha256)).toEqual(Array(8).fill(sha256Of(large)));
      expect(unsound.map(({ refusal }) => refusal.code)).toEqual(Array(8).fill('not-an-image'));
    }
  });

  it('is cleared away with its litter', async () => {
    const { task, take, held } = waitingFor('B1:40');
    const litter = Buffer.from('litter');
    const files = {
      'a/': {},
      'a/40.jpg': one,
      '__MACOSX/a/._40.jpg': litter,
      'a/.DS_Store': litter,
      'Thumbs.db': litter,
    };
    await task.save('scans.zip', zipOf(files));
    expect([causes(await take()), held(), task.left()]).toEqual([{}, ['40'], []]);
  });

  it.each([
    ['41.jpg', two.subarray(0, 3000), 'damaged'],
    ['more.zip', zipOf({ '41.jpg': two }), 'packed'],
    ['notes.txt', Buffer.alloc(3_000_000, 'Marie '), 'not-an-image'],
    ['41.jpg.part', two.subarray(0, 3000), 'damaged'],
    ['41.jpg', [Buffer.from('/etc/passwd'), { os: 3, attrs: 0o120777 << 16 }], 'link'],
  ])('stays while %s in it is not filed', async (name, content, code) => {
    const { task, take, held } = waitingFor('B1:40-41');
    await task.save('scans.zip', zipOf({ '40.jpg': one, [name]: content }));
    expect([causes(await take()), held(), task.left()]).toEqual([{ [name]: code }, ['40'], ['scans.zip']]);
  });

  it('stays while a sound file in it finds no place', async () => {
    const { task, take, held } = waitingFor('B1:40-41');
    await task.save('scans.zip', zipOf({ '40.jpg': one, 'a/41.jpg': two, 'b/41.jpg': await jpeg(3) }));
    await take();
    expect([held().includes('41'), task.left()]).toEqual([false, ['scans.zip']]);
  });

  const pair = () => zipOf({ '40.jpg': one, '41.jpg': two }, { level: 0 });
  it.each([
    ['a name that leads out', () => zipOf({ '40.jpg': one, '../../41.jpg': two }), 'zip-names'],
    ['a name that leads out on Windows', () => zipOf({ '40.jpg': one, '..\\41.jpg': two }), 'zip-names'],
    ['an absolute name', () => zipOf({ '40.jpg': one, '/41.jpg': two }), 'zip-names'],
    ['one name twice', () => zipOf({ '40.jpg': one, './40.jpg': two }), 'zip-names'],
    ['a password', () => withEntry(zipOf({ '40.jpg': one }), (entry) => (entry[8] |= 1)), 'encrypted'],
    ['a rare compression', () => withEntry(pair(), (entry) => (entry[10] = 14)), 'packed'],
    [
      'a bomb',
      () => withEntry(zipOf({ '40.jpg': one }), (entry) => entry.writeUInt32LE(2 ** 31, 24)),
      'zip-too-full',
    ],
    [
      'too many files',
      () =>
        zipOf(Object.fromEntries(Array.from({ length: 10_001 }, (_, at) => [`${at}.jpg`, Buffer.alloc(0)])), {
          level: 0,
        }),
      'zip-too-full',
    ],
    ['no end', () => pair().subarray(0, -30), 'damaged'],
    ['no files', () => zipOf({}), 'empty'],
    [
      'the parts of a Word document',
      () => zipOf({ '[Content_Types].xml': Buffer.from('<Types/>'), 'word/media/40.jpg': one }),
      'not-an-image',
    ],
  ])('is refused whole for %s', async (_, make, code) => {
    const { task, take, held, research } = waitingFor('B1:40-41');
    await task.save('scans.zip', make());
    expect([causes(await take()), held(), task.left()]).toEqual([{ 'scans.zip': code }, [], ['scans.zip']]);
    expect(
      readdirSync(join(research.dir, '..'), { recursive: true }).filter((name) => name.endsWith('.jpg')),
    ).toEqual([]);
  });

  it('has a file refused whose checksum or stated size is wrong', async () => {
    const wrongSum = withEntry(pair(), (entry) => (entry[16] ^= 1));
    const larger = zipOf({ '40.jpg': one, '41.jpg': Buffer.concat([two, Buffer.alloc(9_000_000)]) });
    for (const zip of [wrongSum, withEntry(larger, (entry) => entry.writeUInt32LE(two.length, 24))]) {
      const { sound, unsound } = await read(zip);
      expect([sound, unsound]).toMatchObject([
        [{ name: '40.jpg' }],
        [{ name: '41.jpg', refusal: { code: 'damaged' } }],
      ]);
    }
  });

  it('is left for later when it has changed since it was found', async () => {
    const { sound, unsound } = await read(pair(), {}, (path) => writeFileSync(path, 'more', { flag: 'a' }));
    expect([sound, unsound]).toMatchObject([[], [{ name: 'scans.zip', refusal: { code: 'changing' } }]]);
  });

  it('lets a file in it be previewed', async () => {
    const { path } = await read(zipOf({ 'a/scan.jp2': savedCase('scan.jp2') }));
    expect(await darkCorners(Buffer.from(await previewOfFile(`${path}/a/scan.jp2`), 'base64'))).toBe(
      'top left',
    );
    await expect(previewOfFile(`${path}/a/other.jp2`)).rejects.toMatchObject({ code: 'absent' });
  });
});
