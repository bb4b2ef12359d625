import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, it, vi } from 'vitest';
import { darkCorners, jpeg, jpegObject, leaf, pdfOf, picture, savedCase } from '../practice/saved-files.ts';
import { outcomeOf, waitingFor } from '../rig/scans-in.ts';

const upright = await (await leaf()).jpeg().toBuffer();
const I = jpegObject(upright, 300, 400);
const FULL = 'q 300 0 0 400 0 0 cm /I Do Q ';
const TEXT = 'BT /F 18 Tf 150 60 Td (Taufen 1801) Tj ET ';

async function filed(page, box = [300, 400]) {
  const outcome = await outcomeOf(pdfOf([{ objects: { I }, drawing: FULL, ...page }], { box }));
  return typeof outcome === 'string' ? outcome : outcome[0];
}

const lookOf = async ({ width, height, bytes }) => [width, height, await darkCorners(bytes)];
const toneAt = async ({ bytes, width, height }, x, y) => [
  ...(await sharp(bytes)
    .extract({ left: Math.round(x * width), top: Math.round(y * height), width: 1, height: 1 })
    .raw()
    .toBuffer()),
];

describe('a page is filed as a viewer shows it', () => {
  it.each(['pdf-rotate90.pdf', 'pdf-flipped.pdf'])('%s stands upright', async (name) => {
    const { task, take, bytesOf, research } = waitingFor('B1:40');
    await task.save('40.pdf', savedCase(name));
    const { taken } = await take();
    expect(await lookOf({ ...taken[0], bytes: bytesOf('40') })).toEqual([300, 400, 'top left']);
    expect(readFileSync(research.path(taken[0].source.original)).equals(savedCase(name))).toBe(true);
  });

  it('pdf-cropbox.pdf gives the left and the right half', async () => {
    const { task, take, bytesOf } = waitingFor('B1:40-41');
    const pdf = savedCase('pdf-cropbox.pdf');
    await task.save('40-41.pdf', pdf);
    await take();
    for (const [number, left] of [
      ['40', 0],
      ['41', 300],
    ]) {
      const half = sharp(pdf.subarray(pdf.indexOf('\xff\xd8', 0, 'latin1'))).extract({
        left,
        top: 0,
        width: 300,
        height: 400,
      });
      const [expected, got] = [await half.raw().toBuffer(), await sharp(bytesOf(number)).raw().toBuffer()];
      expect([got.length, got.every((tone, at) => Math.abs(tone - expected[at]) <= 2)]).toEqual([
        expected.length,
        true,
      ]);
    }
  });

  it.each([
    ['turned right', { entries: '/Rotate 90' }, [400, 300, 'top right']],
    ['turned over', { entries: '/Rotate 180' }, [300, 400, 'bottom right']],
    ['turned left', { entries: '/Rotate -90' }, [400, 300, 'bottom left']],
    ['mirrored', { drawing: '-300 0 0 400 300 0 cm /I Do' }, [300, 400, 'top right']],
    ['cropped and turned', { entries: '/CropBox[0 100 240 400]/Rotate 90' }, [300, 240, 'top right']],
    [
      'inverted by /Decode',
      { objects: { I: jpegObject(upright, 300, 400, '/Decode[1 0 1 0 1 0]') } },
      [300, 400, 'top right,bottom left,bottom right'],
    ],
    [
      'mirrored by the form that it is in',
      {
        objects: { I, W: ['/Subtype/Form/BBox[0 0 300 400]/Matrix[1 0 0 -1 0 400]', FULL] },
        drawing: '/W Do',
      },
      [300, 400, 'bottom left'],
    ],
    ['clipped', { drawing: `0 0 300 200 re W n ${FULL}` }, [300, 400, 'bottom left,bottom right']],
  ])('%s', async (_, page, look) => {
    expect(await lookOf(await filed(page))).toEqual(look);
  });

  it('a turn loses no sharpness', async () => {
    const noise = await picture(1, 1237, 811).raw().toBuffer();
    const facts = '/Subtype/Image/Width 1237/Height 811/ColorSpace/DeviceRGB/BitsPerComponent 8';
    const [width, height] = [1237 * 0.24, 811 * 0.24].map((side) => side.toFixed(2));
    for (const angle of [0, 90, 180, 270]) {
      const page = {
        objects: { I: [facts, noise] },
        drawing: `${width} 0 0 ${height} 0 0 cm /I Do`,
        entries: `/Rotate ${angle}`,
      };
      const { bytes } = await filed(page, [width, height]);
      const turned = await picture(1, 1237, 811).rotate(angle).raw().toBuffer();
      expect((await sharp(bytes).raw().toBuffer()).equals(turned), `by ${angle}`).toBe(true);
    }
  });

  it('an image mask is painted in its colour', async () => {
    const bits = Buffer.alloc(40 * 400, 0xff);
    for (let row = 0; row < 160; row++) bits.fill(0, row * 40, row * 40 + 16);
    const objects = { I: ['/Subtype/Image/Width 320/Height 400/ImageMask true', bits] };
    const mask = '320 0 0 400 0 0 cm /I Do';
    expect(await lookOf(await filed({ objects, drawing: mask }, [320, 400]))).toEqual([320, 400, 'top left']);
    const film = await filed({ objects, drawing: `0 0 320 400 re f 1 g ${mask}` }, [320, 400]);
    expect(await darkCorners(film.bytes)).toBe('top right,bottom left,bottom right');
  });

  it('unequal dpi is evened out at the finer one', async () => {
    const objects = { I: jpegObject(await (await leaf(600, 400)).jpeg().toBuffer(), 600, 400) };
    expect(await lookOf(await filed({ objects }))).toEqual([600, 800, 'top left']);
  });

  it('strips are joined without a seam', async () => {
    const strip = async (top) =>
      jpegObject(
        await (await leaf(600, 800)).extract({ left: 0, top, width: 600, height: 400 }).jpeg().toBuffer(),
        600,
        400,
      );
    const drawing = 'q 300 0 0 200 0 200 cm /A Do Q 300 0 0 200 0 0 cm /B Do';
    const scan = await filed({ objects: { A: await strip(0), B: await strip(400) }, drawing });
    expect([await lookOf(scan), scan.typeset]).toEqual([[600, 800, 'top left'], undefined]);
    const seam = await sharp(scan.bytes)
      .extract({ left: 400, top: 395, width: 1, height: 10 })
      .greyscale()
      .raw()
      .toBuffer();
    expect(new Set(seam).size).toBe(1);
  });

  it('a scan in layers is drawn as finely as print', async () => {
    const scan = await filed({ drawing: FULL + FULL });
    expect(await lookOf(scan)).toEqual([1250, 1667, 'top left']);
  });

  it('a form field is drawn', async () => {
    const field = '<</Subtype/Widget/FT/Tx/T(note)/F 4/Rect[180 30 280 80]/AP<</N 4 0 R>>>>';
    const objects = { I, Field: ['/Subtype/Form/BBox[0 0 1 1]', '1 0 0 rg 0 0 1 1 re f'] };
    expect(await toneAt(await filed({ objects, entries: `/Annots[${field}]` }), 0.75, 0.87)).toEqual([
      255, 0, 0,
    ]);
  });

  it('an annotation and a stamp are drawn, however small', async () => {
    const noted = await filed({
      entries: '/Annots[<</Subtype/Square/Rect[200 50 206 56]/IC[1 0 0]/C[1 0 0]>>]',
    });
    const stamped = await filed({ drawing: `${FULL}1 0 0 rg 202 52 2 2 re f` });
    for (const scan of [noted, stamped])
      expect(await toneAt(scan, 203 / 300, 347 / 400)).toEqual([255, 0, 0]);
  });

  it("a camera's note of a turn counts only where the page is turned likewise", async () => {
    const noted = await (await leaf()).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const objects = { I: jpegObject(noted, 300, 400) };
    expect(await lookOf(await filed({ objects }))).toEqual([300, 400, 'top left']);
    const turned = await filed({ objects, entries: '/Rotate 90' });
    expect([await lookOf(turned), turned.bytes.equals(noted)]).toEqual([[400, 300, 'top right'], true]);
  });

  it('a JPEG 2000 is drawn', async () => {
    const objects = { I: ['/Subtype/Image/Width 300/Height 400/Filter/JPXDecode', savedCase('scan.jp2')] };
    expect(await lookOf(await filed({ objects }))).toEqual([300, 400, 'top left']);
  });
});

describe('one plain JPEG keeps its bytes', () => {
  it('pdf-text-layer.pdf', async () => {
    const { task, take, bytesOf } = waitingFor('B1:40');
    await task.save('40.pdf', savedCase('pdf-text-layer.pdf'));
    expect((await take()).taken).toMatchObject([{ path: 'media/B0001/40.jpg', width: 900, height: 1200 }]);
    expect([bytesOf('40').length, savedCase('pdf-text-layer.pdf').includes(bytesOf('40'))]).toEqual([
      72_124,
      true,
    ]);
  });

  it.each([
    ['with text hidden beneath it', { drawing: TEXT + FULL }],
    [
      'inside a form',
      {
        objects: { I, W: ['/Subtype/Form/BBox[0 0 600 800]/Matrix[2 0 0 2 0 0]', FULL] },
        drawing: '.5 0 0 .5 0 0 cm /W Do',
      },
    ],
    ['with a margin on a white sheet', { drawing: '1 g 0 0 300 400 re f 240 0 0 320 20 50 cm /I Do' }],
    ['with a link', { entries: '/Annots[<</Subtype/Link/Rect[0 0 99 99]/Border[0 0 0]>>]' }],
    [
      'turned back by its page',
      { drawing: '0 300 -400 0 400 0 cm /I Do', entries: '/Rotate 90' },
      [400, 300],
    ],
    [
      'packed once more',
      { objects: { I: [I[0].replace('/DCTDecode', '[/FlateDecode/DCTDecode]'), deflateSync(upright)] } },
    ],
  ])('%s', async (_, page, box) => {
    expect((await filed(page, box)).bytes.equals(upright)).toBe(true);
  });
});

describe('what a page is', () => {
  const logo = 'q 45 0 0 60 20 320 cm /I Do Q ';

  it.each([
    ['text', TEXT, { typeset: true }],
    ['text with a logo', logo + TEXT, { typeset: true }],
    ['a drawing', '20 20 99 99 re S', { typeset: true }],
    ['a scan under a heading', `q 180 0 0 240 60 100 cm /I Do Q ${TEXT}`, {}],
    ['a scan with a stamp', FULL + TEXT, {}],
    ['nothing', '', { blank: true }],
  ])('%s', async (_, drawing, flags) => {
    const { typeset, blank } = await filed({ drawing });
    expect({ typeset, blank }).toEqual(flags);
  });

  it('pdf-two-blanks.pdf has two blank leaves', async () => {
    const scans = await outcomeOf(savedCase('pdf-two-blanks.pdf'));
    expect(scans.map(({ page, blank }) => [page, blank])).toEqual([
      [1, undefined],
      [2, true],
      [3, undefined],
      [4, true],
    ]);
  });

  it('pdf-two-blanks.pdf gives four images', async () => {
    const { task, take, held } = waitingFor('B1:40-43');
    await task.save('40-43.pdf', savedCase('pdf-two-blanks.pdf'));
    expect([(await take()).refused, held()]).toEqual([[], ['40', '41', '42', '43']]);
  });

  it('a JBIG2 that has data but comes out white is never filed as an empty page', async () => {
    const [width, height] = [64, 64];
    const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
    const segment = (number, type, ...parts) => {
      const data = Buffer.concat(parts);
      return Buffer.concat([word(number), Buffer.from([type, 0, 1]), word(data.length), data]);
    };
    const size = [width, height, 0, 0].map(word);
    const page = segment(0, 48, ...size, Buffer.alloc(3));
    const comment = segment(1, 62, word(0x20_00_00_00), Buffer.alloc(400));
    const facts = `/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 1/Filter/JBIG2Decode`;
    expect(await filed({ objects: { I: [facts, page] } })).toMatchObject({ blank: true });
    expect(await filed({ objects: { I: [facts, Buffer.concat([page, comment])] } })).toBe(
      'unsupported-format',
    );
  });

  it('a scan that cannot be decoded is never filed as an empty page', async () => {
    const facts = '/Subtype/Image/Width 300/Height 400/Filter/JPXDecode';
    expect(await filed({ objects: { I: [facts, Buffer.alloc(900, 7)] }, drawing: FULL + TEXT })).toBe(
      'unsupported-format',
    );
    const cut = jpegObject((await jpeg(1, 300, 400)).subarray(0, 9000), 300, 400);
    expect(await filed({ objects: { I: cut }, entries: '/Rotate 90' })).toBe('damaged');
  });
});

describe('picked pages', () => {
  it('are the only ones decoded, and the only ones that count towards the limit', async () => {
    const pages = Array(2100).fill({ jpeg: upright.subarray(0, 700) });
    for (const page of [40, 2100]) pages[page - 1] = { jpeg: await jpeg(page) };
    const [book, pick] = [pdfOf(pages), vi.fn(() => [40, 2100])];
    const scans = await outcomeOf(book, pick);
    expect(pick.mock.calls).toEqual([[2100]]);
    expect(scans.map(({ page, bytes }) => [page, bytes.equals(pages[page - 1].jpeg)])).toEqual([
      [40, true],
      [2100, true],
    ]);
    expect(await outcomeOf(book, () => [])).toEqual([]);
    expect(await outcomeOf(book, () => [41])).toBe('damaged');
    expect(await outcomeOf(book, () => undefined)).toBe('too-many-pages');
  });
});
