import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { previewOf } from '../../native-host/entries/mcp/preview.ts';
import { thumbnailPath } from '../../native-host/research/images.ts';
import { viewImage } from '../../native-host/scans/capture/view.ts';
import { previewOfFile } from '../../native-host/scans/intake/preview.ts';
import { darkCorners, jpeg, leaf, picture, savedCase, scannerTiff, tiffOf } from '../practice/saved-files.ts';
import { causes } from '../rig/desk.ts';
import { outcomeOf, waitingFor } from '../rig/scans-in.ts';

const avif = await (await leaf()).avif({ effort: 0 }).toBuffer();
const fileOf = (name) => (name === 'made.avif' ? avif : savedCase(name));
const sizesIn = async (bytes, pick) => {
  const outcome = await outcomeOf(bytes, pick);
  return typeof outcome === 'string'
    ? outcome
    : outcome.map(({ width, height }) => `${width}x${height}`).join();
};
const grey = async (image) => {
  const { data, info } = await (await image).greyscale().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
};

describe('JPEG 2000, HEIC and AVIF', () => {
  it.each([
    ['scan.jp2', 'jp2'],
    ['tiled-grey.j2k', 'jp2'],
    ['phone.heic', 'heic'],
    ['made.avif', 'avif'],
  ])('%s is kept byte for byte, and shown by all that shows a scan', async (name, extension) => {
    const { task, take, bytesOf, research } = waitingFor('B1:40');
    await task.save('40.jpg', fileOf(name));
    const { taken } = await take();
    expect(taken).toMatchObject([{ path: `media/B0001/40.${extension}`, width: 300, height: 400 }]);
    expect(bytesOf('40').equals(fileOf(name))).toBe(true);

    const path = research.path(taken[0].path);
    for (const shown of [
      readFileSync((await viewImage(research, { image: 'B1:40' })).path),
      readFileSync(research.path(thumbnailPath(taken[0].sha256))),
      Buffer.from(await previewOfFile(path), 'base64'),
      Buffer.from((await previewOf(path))[0].data, 'base64'),
    ])
      expect(await darkCorners(shown)).toBe('top left');
    const part = await viewImage(research, { image: 'B1:40', region: '0,0,200,280', rotate: '90' });
    expect([part.width, part.height, await darkCorners(part.path)]).toEqual([280, 200, 'top right']);
  });

  it.each(['scan.jp2', 'tiled-grey.j2k', 'phone.heic', 'made.avif'])(
    '%s is damaged when cut or half filled',
    async (name) => {
      const bytes = fileOf(name);
      for (const share of [0.05, 0.3, 0.6, 0.85]) {
        const kept = Math.floor(bytes.length * share);
        expect(await sizesIn(bytes.subarray(0, kept)), `cut at ${share}`).toBe('damaged');
        expect(await sizesIn(Buffer.from(bytes).fill(0, kept)), `filled to ${share}`).toBe('damaged');
      }
      expect(await sizesIn(bytes.subarray(0, -4))).toBe('damaged');
    },
  );

  it('a photograph from a phone that was held sideways is turned', async () => {
    const turned = savedCase('phone.heic');
    // A quarter turn to the left takes the place of a property that nothing needs.
    turned.write('irot\x01', turned.indexOf('pixi'), 'latin1');
    const [{ width, height, thumbnail }] = await outcomeOf(turned);
    expect([width, height, await darkCorners(thumbnail)]).toEqual([400, 300, 'bottom left']);
  });

  it('a JPEG 2000 whose colours are given by a profile, as archives write it, is taken', async () => {
    const profiled = savedCase('scan.jp2');
    profiled[profiled.indexOf('colr') + 4] = 2;
    const [[scan], [plain]] = [await outcomeOf(profiled), await outcomeOf(savedCase('scan.jp2'))];
    expect(scan.thumbnail).toEqual(plain.thumbnail);
  });

  it('a size past the limit is refused from the header', async () => {
    const huge = savedCase('tiled-grey.j2k');
    for (const at of [8, 12]) huge.writeUInt32BE(20_000, at);
    expect(await sizesIn(huge)).toBe('too-many-pixels');
  });
});

describe('a sound file that no decoder here reads', () => {
  it('is unsupported, not damaged', async () => {
    const page = await grey(leaf());
    const lossless = await jpeg(1);
    lossless[lossless.indexOf(Buffer.from([0xff, 0xc0])) + 1] = 0xc5;
    const otherCodec = Buffer.from(
      savedCase('phone.heic').toString('latin1').replace('hvc1', 'unci'),
      'latin1',
    );
    const files = {
      'TIFF with LZMA': scannerTiff([{ ...page, tags: { 259: 34_925 } }]),
      'TIFF with JPEG 2000': scannerTiff([{ ...page, tags: { 259: 34_712 } }]),
      'TIFF of 12 bits': scannerTiff([{ ...page, width: 200, tags: { 258: 12 } }]),
      "a camera's DNG": scannerTiff([{ ...page, tags: { 50_706: 1 } }]),
      'hierarchical JPEG': lossless,
      'uncompressed HEIF': otherCodec,
    };
    for (const [what, bytes] of Object.entries(files))
      expect(await sizesIn(bytes), what).toBe('unsupported-format');
  });
});

describe('a TIFF', () => {
  it('fax-204x98.tif keeps its bytes, and its view is taller than wide', async () => {
    const { task, take, bytesOf, research } = waitingFor('B1:40');
    await task.save('40.tif', savedCase('fax-204x98.tif'));
    expect((await take()).taken).toMatchObject([{ width: 1728, height: 2379 }]);
    expect(bytesOf('40').equals(savedCase('fax-204x98.tif'))).toBe(true);
    expect(await viewImage(research, { image: 'B1:40' })).toMatchObject({ width: 1453, height: 2000 });
    const foot = await viewImage(research, { image: 'B1:40', region: '0,1879,500,500' });
    expect(foot).toMatchObject({ width: 500, height: 500 });
  });

  it('has each page of a fax evened out by its own resolution', async () => {
    const page = await grey(leaf(200, 100));
    const pages = [
      { 282: 200, 283: 100 },
      { 282: 200, 283: 196 },
      { 282: 200, 283: 100, 274: 6 },
      { 282: 300, 283: 1 },
    ];
    expect(await sizesIn(scannerTiff(pages.map((tags) => ({ ...page, tags }))))).toBe(
      '200x200,200x100,200x200,200x100',
    );
  });

  it('pyramid.tif is one image', async () => {
    const { task, take, bytesOf, held } = waitingFor('B1:40-43');
    await task.save('40.tif', savedCase('pyramid.tif'));
    await take();
    expect([held(), bytesOf('40').equals(savedCase('pyramid.tif'))]).toEqual([['40'], true]);
  });

  it('keeps a page on a smaller sheet, and drops only the smaller copies of a page', async () => {
    const sheets = [
      leaf(400, 600),
      leaf(200, 300),
      leaf(100, 150, 'southeast'),
      leaf(400, 600, 'northeast'),
      leaf(100, 150, 'northeast'),
    ];
    const scans = await outcomeOf(scannerTiff(await Promise.all(sheets.map(grey))));
    expect(await Promise.all(scans.map(async ({ page, bytes }) => [page, await darkCorners(bytes)]))).toEqual(
      [
        [1, 'top left'],
        [2, 'bottom right'],
        [3, 'top right'],
      ],
    );
  });

  it('gives only its picked pages', async () => {
    const [scan, ...more] = await outcomeOf(await tiffOf([1, 2, 3]), (count) => [count]);
    const pixels = await sharp(scan.bytes).removeAlpha().raw().toBuffer();
    expect([scan.page, more, pixels.equals(await picture(3).raw().toBuffer())]).toEqual([3, [], true]);
  });

  it('stays in its folder while its reserved length is being filled, and is then taken', async () => {
    const { task, take, held } = waitingFor('B1:40');
    const whole = scannerTiff([await grey(leaf())]);
    for (const share of [0.01, 0.5, 0.98]) {
      await task.save('40.tif', Buffer.from(whole).fill(0, Math.floor(whole.length * share)));
      expect([causes(await take()), held(), task.left()]).toEqual([
        { '40.tif': 'unfinished' },
        [],
        ['40.tif'],
      ]);
    }
    await task.save('40.tif', whole);
    await take();
    expect(held()).toEqual(['40']);
  });

  it('is not taken while a page is being added, or is still announced', async () => {
    const page = await grey(leaf());
    expect(await sizesIn(Buffer.concat([scannerTiff([page]), page.data.subarray(0, 9000)]))).toBe(
      'unfinished',
    );
    const numbered = [0, 1, 2].map((number) => ({ ...page, tags: { 297: [number, 3] } }));
    expect(await sizesIn(scannerTiff(numbered.slice(0, 2)))).toBe('unfinished');
    expect(await outcomeOf(scannerTiff(numbered))).toHaveLength(3);
    expect(await sizesIn(Buffer.concat([Buffer.from('II*\0\0\0\0\0'), page.data]))).toBe('damaged');
  });

  it('is taken when it only ends in black, or in white that is written as zeros', async () => {
    const framed = await grey((await leaf()).extend({ top: 20, bottom: 30, background: 'black' }));
    expect(await sizesIn(scannerTiff([framed]))).toBe('300x450');
    const footed = (await leaf()).extend({ bottom: 100, background: 'black' });
    expect(await sizesIn(await footed.clone().tiff({ compression: 'none' }).toBuffer())).toBe('300x500');
    expect(await sizesIn(scannerTiff([{ ...(await grey(footed)), tags: { 262: 0 } }]))).toBe('300x500');
  });
});

describe("a scanner's odd JPEG", () => {
  const insert = (bytes, at, text) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(text), bytes.subarray(at)]);
  const marker = (bytes, code) => bytes.indexOf(Buffer.from([0xff, code]));
  const changed = (bytes, at, value) => Buffer.from(bytes).fill(value, at, at + 1);
  const ODD = {
    'stray bytes before a table': (bytes) => insert(bytes, marker(bytes, 0xc4), 'stray'),
    'stray bytes before its end mark': (bytes) => insert(bytes, bytes.length - 2, '\0'.repeat(40)),
    'trailing data': (bytes) => insert(bytes, bytes.length, 'a note of the scanner'),
    'wrong constants in its scan': (bytes) => changed(bytes, marker(bytes, 0xda) + 12, 0),
    'an unknown JFIF version': (bytes) =>
      insert(bytes, 2, Buffer.from('ffe000104a46494600020100000100010000', 'hex')),
    'no end mark': (bytes) => bytes.subarray(0, -2),
    'half an end mark': (bytes) => bytes.subarray(0, -1),
    'zeros for an end mark': (bytes) => Buffer.concat([bytes.subarray(0, -2), Buffer.alloc(300)]),
  };

  it.each(Object.keys(ODD))('is taken and shown with %s, but not when it is also cut', async (slip) => {
    const { task, take, bytesOf, research } = waitingFor('B1:40');
    const whole = await jpeg(1, 400, 600);
    await task.save('40.jpg', ODD[slip](whole));
    await take();
    expect(bytesOf('40').equals(ODD[slip](whole))).toBe(true);
    expect(await viewImage(research, { image: 'B1:40' })).toMatchObject({ width: 400, height: 600 });
    const cut = Buffer.concat([whole.subarray(0, whole.length / 2), whole.subarray(-2)]);
    expect(await sizesIn(ODD[slip](cut))).toBe('damaged');
  });

  it('needs all its rows and all its scans when it has no end mark', async () => {
    const plain = await jpeg(1, 1500, 2100);
    for (const lost of [6, 40, 900])
      expect(await sizesIn(plain.subarray(0, -lost)), `${lost}`).toBe('damaged');
    const progressive = await picture(1).jpeg({ progressive: true }).toBuffer();
    expect(await sizesIn(progressive.subarray(0, -2))).toBe('120x80');
    for (const end of [progressive.lastIndexOf(Buffer.from([0xff, 0xda])), -9])
      expect(await sizesIn(progressive.subarray(0, end))).toBe('damaged');
  });
});

describe('a blank leaf', () => {
  const [WIDTH, HEIGHT] = [1800, 2400];

  /** Paper whose grain strays by `grain` tones, with one stroke of a pen that is `ink` tones darker. */
  async function isBlank({ tone = 225, grain = 0, ink = 0, pen = 2 }) {
    const noise = await picture(1, WIDTH, HEIGHT).raw().toBuffer();
    const data = Buffer.alloc(WIDTH * HEIGHT);
    for (let at = 0; at < data.length; at++)
      data[at] = Math.round(
        tone + ((noise[3 * at] + noise[3 * at + 1] + noise[3 * at + 2] - 382.5) / 128) * grain,
      );
    for (let y = 1000; y < 1060; y++) for (let x = 0; x < pen; x++) data[y * WIDTH + y - 200 + x] -= ink;
    const bytes = await sharp(data, { raw: { width: WIDTH, height: HEIGHT, channels: 1 } })
      .jpeg({ quality: 92 })
      .toBuffer();
    return (await outcomeOf(bytes))[0].blank === true;
  }

  it.each([{ tone: 255 }, { tone: 0 }, { grain: 4 }])('is even in tone: %o', async (paper) => {
    expect(await isBlank(paper)).toBe(true);
  });

  it.each([{ ink: 4 }, { ink: 12, pen: 1 }, { grain: 4, ink: 14, pen: 4 }])(
    'has not one faint stroke: %o',
    async (paper) => {
      expect(await isBlank(paper)).toBe(false);
    },
  );
});
