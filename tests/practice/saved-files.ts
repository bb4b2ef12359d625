import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';

/** A file of `tests/fixtures/cases/`. Its picture is light, with a dark block at the top left when it stands right. */
export const savedCase = (name) => readFileSync(join(import.meta.dirname, '../fixtures/cases', name));

/** A picture like those, whose block lies in the `corner` given as sharp's gravity. */
export async function leaf(width = 300, height = 400, corner = 'northwest') {
  const sheet = (scale, background) => ({
    create: { width: Math.round(width * scale), height: Math.round(height * scale), channels: 3, background },
  });
  const marked = sharp(sheet(1, '#e6e0d0')).composite([{ input: sheet(0.4, '#202020'), gravity: corner }]);
  return sharp(await marked.removeAlpha().png().toBuffer());
}

/** Which quarters of a picture are darker than its average, such as `top left`. */
export async function darkCorners(bytes) {
  const tones = await sharp(bytes).autoOrient().resize(2, 2, { fit: 'fill' }).greyscale().raw().toBuffer();
  const average = tones.reduce((sum, tone) => sum + tone, 0) / 4;
  return ['top left', 'top right', 'bottom left', 'bottom right']
    .filter((_, at) => tones[at] < average - 3)
    .join();
}

/**
 * A TIFF as scanners write it, each page's directory before its one strip. A page is `data` of one byte a pixel,
 * its `width` and `height`, and more `tags` by their numbers.
 */
export function scannerTiff(pages) {
  const parts = [Buffer.from('II*\0\x08\0\0\0', 'latin1')];
  let at = 8;
  for (const [index, { data, width, height, tags }] of pages.entries()) {
    const all = {
      256: width,
      257: height,
      258: 8,
      259: 1,
      262: 1,
      273: 0,
      278: height,
      279: data.length,
      ...tags,
    };
    const directory = Buffer.alloc(6 + 12 * Object.keys(all).length);
    all[273] = at + directory.length;
    at = all[273] + data.length;
    directory.writeUInt16LE(Object.keys(all).length);
    for (const [place, [tag, value]] of Object.entries(all).entries()) {
      const [entry, isPair] = [2 + 12 * place, Array.isArray(value)];
      directory.writeUInt16LE(Number(tag), entry);
      directory.writeUInt16LE(isPair ? 3 : 4, entry + 2);
      directory.writeUInt32LE(isPair ? 2 : 1, entry + 4);
      directory.writeUInt32LE(isPair ? value[0] + value[1] * 0x10000 : value, entry + 8);
    }
    if (index < pages.length - 1) directory.writeUInt32LE(at, directory.length - 4);
    parts.push(directory, data);
  }
  return Buffer.concat(parts);
}

/** A small picture that differs for each seed. Noise keeps it from packing into a few bytes. */
export function picture(seed, width = 120, height = 80) {
  const pixels = Buffer.alloc(width * height * 3);
  let state = seed * 7919 + 1;
  for (let at = 0; at < pixels.length; at++) pixels[at] = (state = (state * 48271) % 0x7fffffff) >> 8;
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

export const jpeg = (seed, width, height) => picture(seed, width, height).jpeg().toBuffer();

/** A TIFF with one page for each seed. */
export async function tiffOf(seeds, options = {}) {
  const pages = await Promise.all(seeds.map((seed) => picture(seed).png().toBuffer()));
  return sharp(pages, { join: { animated: true } })
    .tiff({ compression: 'lzw', ...options })
    .toBuffer();
}

/** A JPEG of a few kilobytes whose header claims over four thousand million pixels. */
export async function pixelBomb() {
  const bytes = await jpeg(0);
  const frame = bytes.indexOf(Buffer.from([0xff, 0xc0]));
  bytes.writeUInt16BE(65_000, frame + 5);
  bytes.writeUInt16BE(65_000, frame + 7);
  return bytes;
}

/** For the `objects` of a PDF's page. */
export const jpegObject = (bytes, width, height, entries = '') => [
  `/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode${entries}`,
  bytes,
];

/**
 * A PDF whose pages each hold a `jpeg` of this `size`, a `drawing` in PDF's operators, or both. For the drawing, a
 * page may have `objects` by name, each its dictionary's entries and its data, and the font `/F`. `entries` go
 * into the page's dictionary.
 */
export function pdfOf(
  pages,
  { encrypted = false, size: [width, height] = [120, 80], box = [width, height] } = {},
) {
  const stream = (facts, data) => [`<<${facts}/Length ${data.length}>>\nstream\n`, data, '\nendstream'];
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', ''];
  const add = (object) => `${objects.push(object)} 0 R`;
  const kids = pages.map(({ jpeg: image, drawing = '', objects: named = {}, entries = '' }) => {
    const all = { ...named, ...(image && { Scan: jpegObject(image, width, height) }) };
    const listed = Object.entries(all).map(([name, object]) => `/${name} ${add(stream(...object))}`);
    const resources = `/XObject<<${listed.join('')}>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>`;
    const contents = add(
      stream('', `${image ? `q ${width} 0 0 ${height} 0 0 cm /Scan Do Q ` : ''}${drawing}`),
    );
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${box.join(' ')}]/Contents ${contents}/Resources<<${resources}>>${entries}>>`,
    );
  });
  objects[1] = `<</Type/Pages/Kids[${kids.join(' ')}]/Count ${pages.length}>>`;
  const key = `<${'5a'.repeat(32)}>`;
  if (encrypted) objects.push(`<</Filter/Standard/V 1/R 2/P -4/O ${key}/U ${key}>>`);

  const parts = [];
  let length = 0;
  const write = (...pieces) => {
    for (const piece of pieces) {
      parts.push(typeof piece === 'string' ? Buffer.from(piece, 'latin1') : piece);
      length += piece.length;
    }
  };
  write('%PDF-1.4\n');
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(length).padStart(10, '0')} 00000 n \n`;
    write(`${index + 1} 0 obj\n`, ...[object].flat(), '\nendobj\n');
  }
  const lock = encrypted ? `/Encrypt ${objects.length} 0 R/ID[${key}${key}]` : '';
  write(table, `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${length}\n%%EOF\n`);
  return Buffer.concat(parts);
}

export const scannedPdf = async (seeds) =>
  pdfOf(await Promise.all(seeds.map(async (seed) => ({ jpeg: await jpeg(seed) }))));
