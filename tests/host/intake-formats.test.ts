import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { jpeg, pdfOf, picture, pixelBomb, savedCase, scannedPdf, tiffOf } from '../practice/saved-files.ts';
import { causes } from '../rig/desk.ts';
import { outcomeOf, waitingFor } from '../rig/scans-in.ts';

const SOUND = {
  jpg: () => jpeg(1),
  'progressive jpg': () => picture(1).jpeg({ progressive: true }).toBuffer(),
  'CMYK jpg': () => picture(1).toColourspace('cmyk').jpeg().toBuffer(),
  png: () => picture(1).png().toBuffer(),
  '16-bit png': () => picture(1).toColourspace('grey16').png().toBuffer(),
  tif: () => picture(1).tiff({ compression: 'lzw' }).toBuffer(),
  'fax tif': () => picture(1).toColourspace('b-w').tiff({ compression: 'ccittfax4', bitdepth: 1 }).toBuffer(),
  'pyramid tif': () =>
    picture(1).tiff({ pyramid: true, tile: true, tileWidth: 32, tileHeight: 32 }).toBuffer(),
  webp: () => picture(1).webp().toBuffer(),
  gif: () => picture(1).gif().toBuffer(),
};

describe('an image', () => {
  it.each(Object.keys(SOUND))('is told by its content and kept byte for byte: %s', async (kind) => {
    const { task, take, bytesOf } = waitingFor('B1:40');
    const bytes = await SOUND[kind]();
    await task.save('40.jpg', bytes);
    const { taken } = await take();
    expect(taken).toMatchObject([
      { path: `media/B0001/40.${kind.split(' ').at(-1)}`, width: 120, height: 80 },
    ]);
    expect(bytesOf('40').equals(bytes)).toBe(true);
  });

  it('is measured as it is shown, when a camera has marked it as turned', async () => {
    const turned = await picture(1).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    expect(await outcomeOf(turned)).toMatchObject([{ width: 80, height: 120 }]);
  });

  it.each(Object.keys(SOUND))('is refused wherever it is cut: %s', async (kind) => {
    const bytes = await SOUND[kind]();
    for (const share of [0.02, 0.3, 0.6, 0.9, 0.98]) {
      expect(await outcomeOf(bytes.subarray(0, bytes.length * share)), `at ${share}`).toBe('damaged');
    }
  });

  it('is refused when it is large and lacks only its last rows', async () => {
    for (const format of ['jpeg', 'png']) {
      const bytes = await picture(1, 1500, 2100)[format]().toBuffer();
      expect(await outcomeOf(bytes.subarray(0, -1500)), format).toBe('damaged');
    }
  });

  it('is refused when a cut JPEG has been given an end mark, and taken with harmless extras', async () => {
    const bytes = await jpeg(1);
    expect(await outcomeOf(Buffer.concat([bytes.subarray(0, 3000), bytes.subarray(-2)]))).toBe('damaged');
    const frame = bytes.indexOf(Buffer.from([0xff, 0xc0]));
    const stray = Buffer.concat([bytes.subarray(0, frame), Buffer.from('stray'), bytes.subarray(frame)]);
    for (const odd of [
      stray,
      Buffer.concat([bytes, Buffer.alloc(5000)]),
      Buffer.concat([bytes, Buffer.from('trailer')]),
    ]) {
      expect(await outcomeOf(odd)).toHaveLength(1);
    }
  });

  it('is refused when a copier has reserved its length and filled only half', async () => {
    for (const kind of ['jpg', 'progressive jpg', 'png', 'tif', 'webp', 'gif']) {
      const bytes = await SOUND[kind]();
      expect(await outcomeOf(bytes.fill(0, bytes.length >> 1)), kind).toBe('damaged');
    }
  });
});

describe('a file of several pages', () => {
  it('gives each JPEG of a PDF as it is, and is itself kept', async () => {
    const { task, take, bytesOf, research } = waitingFor('B1:40-42');
    const pdf = await scannedPdf([1, 2, 3]);
    await task.save('40.pdf', pdf);
    const { taken } = await take();
    for (const page of [1, 2, 3]) expect(bytesOf(String(39 + page)).equals(await jpeg(page))).toBe(true);
    expect(taken.map(({ source }) => source.page)).toEqual([1, 2, 3]);
    expect(taken[0].source.original).toMatch(/^media\/B0001\/originals\/40\.\w+\.pdf$/);
    expect(readFileSync(research.path(taken[0].source.original)).equals(pdf)).toBe(true);
    expect([task.state(), task.left()]).toEqual(['open', []]);
  });

  it('renders any other page of a PDF, in its colours, at 300 dpi', async () => {
    const drawing = '1 0 0 rg 0 40 60 40 re f';
    const [drawn, stamped] = await outcomeOf(pdfOf([{ drawing }, { jpeg: await jpeg(1), drawing }]));
    for (const { bytes, extension, width } of [drawn, stamped]) {
      expect([extension, width]).toEqual(['png', 500]);
      const corner = await sharp(bytes).extract({ left: 9, top: 9, width: 1, height: 1 }).raw().toBuffer();
      expect([...corner]).toEqual([255, 0, 0]);
    }
  });

  it('renders a page of five by five metres within bounds', async () => {
    const [{ width, height }] = await outcomeOf(
      pdfOf([{ drawing: '0 0 9 9 re f' }], { box: [14_400, 14_400] }),
    );
    expect(width * height).toBeLessThanOrEqual(40_000_000);
  });

  it.each([{}, { bigtiff: true }])('gives the pages of a TIFF without loss (%o)', async (options) => {
    const { task, take, bytesOf } = waitingFor('B1:7,9a');
    await task.save('scan.tif', tiffOf([1, 2], options));
    await take();
    expect(
      (await sharp(bytesOf('9a')).removeAlpha().raw().toBuffer()).equals(await picture(2).raw().toBuffer()),
    ).toBe(true);
    expect(task.state()).toBe('open');
  });

  it('is refused whole when it is cut after a sound page, or one page is damaged', async () => {
    for (const whole of [await tiffOf([1, 2, 3]), await scannedPdf([1, 2, 3])]) {
      for (const share of [0.4, 0.7, 0.99])
        expect(await outcomeOf(whole.subarray(0, whole.length * share))).toBe('damaged');
    }
    expect(
      await outcomeOf(pdfOf([{ jpeg: await jpeg(1) }, { jpeg: (await jpeg(2)).subarray(0, 2000) }])),
    ).toBe('damaged');
  });
});

describe('what is no sound scan', () => {
  it('is refused with its cause, and stays as it is', async () => {
    const { task, take, held } = waitingFor('B1:1-20');
    const padded = (head) => Buffer.from(head.padEnd(200, '\0'), 'latin1');
    const files = [
      [Buffer.alloc(0), 'empty', /empty/],
      [(await jpeg(1)).subarray(0, 3000), 'damaged', /cut short/],
      [Buffer.from('\n<!DOCTYPE html><title>Log in</title><svg></svg>'), 'web-page', /HTML/],
      [Buffer.from('\ufeff<html></html>', 'utf16le'), 'web-page', /HTML/],
      [
        Buffer.from('<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'),
        'svg',
        /SVG/,
      ],
      [pdfOf([{ jpeg: await jpeg(1) }], { encrypted: true }), 'encrypted', /password/],
      [await pixelBomb(), 'too-many-pixels', /300 million pixels/],
      [pdfOf([{ jpeg: await pixelBomb() }]), 'too-many-pixels', /300 million pixels/],
      [padded('\0\0\0\x0cJXL \r\n\x87\n'), 'unsupported-format', /JPEG XL.*export it as JPEG/],
      [padded('AT&TFORM'), 'unsupported-format', /DjVu.*export it as JPEG/],
      [padded('Rar!\x1a\x07'), 'packed', /Unpack/],
      [Buffer.from('Marie Horáková'), 'not-an-image', /no JPEG/],
    ];
    const paths = await Promise.all(files.map(([bytes], index) => task.save(`${index + 1}.jpg`, bytes)));
    const intake = await take();
    for (const [index, [bytes, code, words]] of files.entries()) {
      expect(causes(intake)[`${index + 1}.jpg`], `file ${index + 1}`).toBe(code);
      expect(intake.refused[index].reason).toMatch(words);
      expect(readFileSync(paths[index]).equals(bytes)).toBe(true);
    }
    expect(held()).toEqual([]);
  });

  it('ends in a scan or a refusal, whichever bytes are changed', async () => {
    const samples = [
      ...(await Promise.all(Object.values(SOUND).map((make) => make()))),
      await tiffOf([1, 2]),
      await scannedPdf([1]),
      ...['scan.jp2', 'phone.heic', 'fax-204x98.tif', 'pyramid.tif'].map(savedCase),
    ];
    const changes = fc.array(fc.tuple(fc.integer({ min: -300, max: 300 }), fc.nat(255)), {
      minLength: 1,
      maxLength: 4,
    });
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...samples), changes, async (sample, changed) => {
        const bytes = Buffer.from(sample);
        for (const [at, value] of changed) bytes[(bytes.length + at) % bytes.length] = value;
        outcomes.add(typeof (await outcomeOf(bytes)));
      }),
      { seed: 1620, numRuns: 120 },
    );
    expect(outcomes).toEqual(new Set(['string', 'object']));
  });
});
