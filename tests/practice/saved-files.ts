import sharp from 'sharp';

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

/** A PDF whose pages each hold a `jpeg` of this `size`, a `drawing` in PDF's operators, or both. */
export function pdfOf(
  pages,
  { encrypted = false, size: [width, height] = [120, 80], box = [width, height] } = {},
) {
  const stream = (facts, data) => `<<${facts}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const kids = pages.map((_, index) => `${3 + index * 3} 0 R`).join(' ');
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`];
  for (const { jpeg: image, drawing = '' } of pages) {
    const next = objects.length + 2;
    const resources = image ? `/XObject<</Scan ${next + 1} 0 R>>` : '';
    const facts = `/Type/XObject/Subtype/Image/Width ${width}/Height ${height}/ColorSpace/DeviceRGB/BitsPerComponent 8`;
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${box.join(' ')}]/Contents ${next} 0 R/Resources<<${resources}>>>>`,
      stream('', `${image ? `q ${width} 0 0 ${height} 0 0 cm /Scan Do Q ` : ''}${drawing}`),
      image ? stream(`${facts}/Filter/DCTDecode`, image.toString('latin1')) : 'null',
    );
  }
  const key = `<${'5a'.repeat(32)}>`;
  if (encrypted) objects.push(`<</Filter/Standard/V 1/R 2/P -4/O ${key}/U ${key}>>`);

  let text = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = encrypted ? `/Encrypt ${objects.length} 0 R/ID[${key}${key}]` : '';
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${text.length}\n%%EOF\n`;
  return Buffer.from(text + table + trailer, 'latin1');
}

export const scannedPdf = async (seeds) =>
  pdfOf(await Promise.all(seeds.map(async (seed) => ({ jpeg: await jpeg(seed) }))));
