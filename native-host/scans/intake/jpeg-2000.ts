import type { Size } from '../../../policy/detail.ts';
import { checkPixels } from './limits.ts';
import { canDecode, objectsOf } from './pdf-objects.ts';
import { Pdf, render } from './pdfium.ts';
import type { Pixels } from './pixels.ts';
import { Refusal } from './refusal.ts';

const CODESTREAM_START = Buffer.from([0xff, 0x4f, 0xff, 0x51]);
const [START_OF_TILE, END_OF_CODESTREAM] = [0xff90, 0xffd9];
const BY_NUMBER = 1;
/** The decoder takes four bytes for each sample, and PDFium has 2 GB. */
const MOST_PIXELS = 80_000_000;

/** Steps over the boxes of a JP2, since a preview among them may have a codestream of its own. */
function codestreamOf(bytes: Buffer): Buffer {
  let at = 0;
  while (!bytes.subarray(at, at + 4).equals(CODESTREAM_START)) {
    const short = bytes.readUInt32BE(at);
    const [header, length] = short === 1 ? [16, Number(bytes.readBigUInt64BE(at + 8))] : [8, short];
    if (bytes.toString('latin1', at + 4, at + 8) === 'jp2c') return bytes.subarray(at + header);
    if (length < header) throw new Refusal('damaged');
    at += length;
  }
  return bytes;
}

/** A file that is cut short decodes without a complaint, to a blurred picture. */
function isWhole(stream: Buffer): boolean {
  for (let at = 2; ;) {
    const marker = stream.readUInt16BE(at);
    if (marker === END_OF_CODESTREAM) return true;
    if (marker < 0xff00) return false;
    const length = marker === START_OF_TILE ? stream.readUInt32BE(at + 6) : 2 + stream.readUInt16BE(at + 2);
    // The last tile need not state its length.
    if (length === 0) return stream.includes(Buffer.from([0xff, 0xd9]), at);
    at += length;
  }
}

function sizeOfJpeg2000(bytes: Buffer): Size {
  const stream = codestreamOf(bytes);
  const size = {
    width: stream.readUInt32BE(8) - stream.readUInt32BE(16),
    height: stream.readUInt32BE(12) - stream.readUInt32BE(20),
  };
  if (size.width <= 0 || size.height <= 0 || !isWhole(stream)) throw new Refusal('damaged');
  checkPixels(size, MOST_PIXELS);
  return size;
}

/** PDFium knows the colour spaces that a file names by number. It must be told one that a profile or nothing gives. */
function colourEntry(bytes: Buffer): string {
  const stream = codestreamOf(bytes);
  const boxes = bytes.subarray(0, bytes.length - stream.length);
  const [colour, channels] = [boxes.indexOf('colr'), stream.readUInt16BE(40)];
  // PDFium would mix their samples up.
  if (channels > 4) throw new Refusal('unsupported-format', { format: 'JPEG 2000' });
  if (colour !== -1 && boxes[colour + 4] === BY_NUMBER) return '';
  if (boxes.toString('latin1', colour + 23, colour + 27) === 'CMYK') return '/ColorSpace/DeviceCMYK';
  return `/ColorSpace/Device${channels > 2 || boxes.includes('pclr') ? 'RGB' : 'Gray'}`;
}

/** A PDF of one page that is the image, a point to a pixel. */
function asPdf(bytes: Buffer, { width, height }: Size): Buffer {
  const drawing = `${width} 0 0 ${height} 0 0 cm /Scan Do`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 ${width} ${height}]/Contents 4 0 R/Resources<</XObject<</Scan 5 0 R>>>>>>`,
    `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
  ];
  let head = '%PDF-1.5\n';
  let table = 'xref\n0 6\n0000000000 65535 f \n';
  const add = (text: string): void => {
    table += `${String(head.length).padStart(10, '0')} 00000 n \n`;
    head += text;
  };
  for (const [index, object] of objects.entries()) add(`${index + 1} 0 obj\n${object}\nendobj\n`);
  add(
    `5 0 obj\n<</Subtype/Image/Width ${width}/Height ${height}${colourEntry(bytes)}/Filter/JPXDecode/Length ${bytes.length}>>stream\n`,
  );
  const end = '\nendstream\nendobj\n';
  const trailer = `trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${head.length + bytes.length + end.length}\n%%EOF\n`;
  return Buffer.concat([Buffer.from(head), bytes, Buffer.from(end + table + trailer)]);
}

/** With the OpenJPEG inside PDFium, which reads it only as a part of a PDF. */
export async function decodeJpeg2000(bytes: Buffer): Promise<Pixels> {
  const size = sizeOfJpeg2000(bytes);
  const pdf = await Pdf.open(asPdf(bytes, size));
  try {
    return await pdf.withPage(1, (page) => {
      const pixels = render(page, size);
      const isWhite = pixels.data.every((tone) => tone === 255);
      if (isWhite && !objectsOf(page).images.some((image) => canDecode(page, image)))
        throw new Refusal('unsupported-format', { format: 'JPEG 2000' });
      return pixels;
    });
  } finally {
    pdf.close();
  }
}
