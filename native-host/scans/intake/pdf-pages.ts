import { hasShapeOf, isScanSized } from '../../../policy/detail.ts';
import type { Region, Size } from '../../../policy/detail.ts';
import { regionAt, wholeOf } from '../../../policy/region.ts';
import { difference, tonesOf } from './likeness.ts';
import { checkPixels } from './limits.ts';
import { areaOn, canDecode, isJbig2WithInk, jpegOf, objectsOf } from './pdf-objects.ts';
import type { PageObjects, PlacedImage } from './pdf-objects.ts';
import { render } from './pdfium.ts';
import type { PdfPage } from './pdfium.ts';
import { imageOf } from './pixels.ts';
import type { Pixels } from './pixels.ts';
import { Refusal } from './refusal.ts';
import { decoding } from './decoding.ts';
import { verifyImage } from './verify.ts';
import type { Scan } from './verify.ts';

const PRINT_SCALE = 300 / 72;
/** A coarse scan is drawn finer, up to these sizes, for the sake of a stamp on it or of a mask in it. */
const [STAMPED_LONG_SIDE, MASKED_LONG_SIDE] = [2000, 5000];
/** In pixels to a point: a little under 72 dpi. */
const COARSEST_SCAN = 0.95;
const MOST_DRAWN_PIXELS = 40_000_000;
const MOST_SCANNED_PIXELS = 100_000_000;
/** Images are a scan from this share of the page, or from the second if one has a scan's pixels. Less is a logo. */
const [SCAN_SHARE, SMALL_SCAN_SHARE] = [0.25, 0.1];
/** By this share of its size a box may stand out, as when a page's size is rounded to whole points. */
const OVERHANG = 0.005;
const GLANCE_SIDE = 320;
const GRID = { width: 24, height: 24 };
/** Colour profiles shift tones by less. */
const SAME_TONES = { mean: 10, most: 48 };

function liesIn(outer: Region, { x, y, width, height }: Region): boolean {
  const [slackX, slackY] = [outer.width * OVERHANG, outer.height * OVERHANG];
  return (
    Math.max(outer.x - x, x + width - outer.x - outer.width) <= slackX &&
    Math.max(outer.y - y, y + height - outer.y - outer.height) <= slackY
  );
}

function scaled({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

function showsScan(page: PdfPage, images: PlacedImage[]): boolean {
  const share = images.reduce((sum, { box }) => sum + areaOn(page, box), 0) / (page.width * page.height);
  return share >= (images.some(isScanSized) ? SMALL_SCAN_SHARE : SCAN_SHARE);
}

/** PDFium does not tell of `/Decode`, masks, clipping or hidden layers, so the page is drawn small and compared. */
async function looksLike(page: PdfPage, box: Region, { thumbnail }: Scan): Promise<boolean> {
  const whole = scaled(page, GLANCE_SIDE / Math.max(box.width, box.height));
  const shown = await tonesOf(await imageOf(render(page, whole, regionAt(whole, page, box))), GRID);
  const stored = await decoding(thumbnail, {}, (image) => tonesOf(image, GRID));
  const { mean, most } = difference(shown, stored);
  const negative = stored.map((tone) => 255 - tone);
  return mean <= SAME_TONES.mean && most <= SAME_TONES.most && mean <= difference(shown, negative).mean;
}

/** Whether a viewer shows just what the page's one JPEG shows by itself. */
async function isAllOf(page: PdfPage, { images, marks }: PageObjects, scan: Scan): Promise<boolean> {
  const [image] = images;
  if (!image || !liesIn(wholeOf(page), image.box) || !hasShapeOf(scan, image.box)) return false;
  if (marks.some(({ box, above }) => above > 0 || !liesIn(image.box, box))) return false;
  // A PDF viewer ignores the turn that a camera has noted in the JPEG, and a picture viewer does not.
  const { orientation = 1 } = await decoding(scan.bytes, {}, (stored) => stored.metadata());
  return orientation === image.orientation && looksLike(page, image.box, scan);
}

/** Whether an image lies upon the first, as strips do not. */
function isLayered([first, ...others]: PlacedImage[]): boolean {
  return first !== undefined && others.some(({ box }) => liesIn(first.box, box));
}

/** A scan is drawn pixel for pixel, and typeset text at 300 dpi. */
function sizeToDraw(page: PdfPage, { images, marks }: PageObjects): Size {
  const area = page.width * page.height;
  if (!showsScan(page, images)) {
    const finest = marks.length > 0 ? 0 : images.reduce((most, { density }) => Math.max(most, density), 0);
    const size = scaled(page, Math.min(Math.max(PRINT_SCALE, finest), Math.sqrt(MOST_DRAWN_PIXELS / area)));
    return { ...size, height: Math.min(size.height, Math.floor(MOST_DRAWN_PIXELS / size.width)) };
  }
  const areaOf = ({ box }: PlacedImage): number => areaOn(page, box);
  const largest = images.reduce((most, image) => Math.max(most, areaOf(image)), 0);
  // A finely drawn logo in a corner must not blow up the scan.
  const parts = images.filter((image) => areaOf(image) >= largest * SMALL_SCAN_SHARE);
  const finest = parts.reduce((most, { density }) => Math.max(most, density), 0);
  // Compact scans lay coarse colours over the paper through a fine mask, whose size PDFium does not tell.
  const mayBeMasked = finest < COARSEST_SCAN || isLayered(parts);
  const longSide = mayBeMasked ? MASKED_LONG_SIDE : marks.length > 0 ? STAMPED_LONG_SIDE : 0;
  const scale = Math.max(finest, Math.min(PRINT_SCALE, longSide / Math.max(page.width, page.height)));
  return scaled(page, Math.min(scale, Math.sqrt(MOST_SCANNED_PIXELS / area)));
}

/** Whether the line across the middle of a box, between its quarters, is pure white. */
function isWhiteAt({ data, width, height }: Pixels, box: Region): boolean {
  const y = Math.min(Math.max(Math.floor(box.y + box.height / 2), 0), height - 1);
  const at = (share: number): number =>
    (y * width + Math.min(Math.max(Math.floor(box.x + box.width * share), 0), width)) * 3;
  return data.subarray(at(0.25), at(0.75)).every((tone) => tone === 255);
}

function isGrey({ data }: Pixels): boolean {
  for (let at = 0; at < data.length; at += 3)
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return false;
  return true;
}

async function drawn(page: PdfPage, objects: PageObjects): Promise<Scan> {
  const pixels = render(page, sizeToDraw(page, objects));
  const isLeftOut = (image: PlacedImage): boolean =>
    isWhiteAt(pixels, regionAt(pixels, page, image.box)) && !canDecode(page, image);
  const hasScan = showsScan(page, objects.images);
  if (hasScan && objects.images.some(isLeftOut)) throw new Refusal('unsupported-format', { format: 'PDF' });

  const image = await imageOf(pixels);
  if (isGrey(pixels)) image.extractChannel(0).toColourspace('b-w');
  const scan = await verifyImage(await image.png().toBuffer());
  if (scan.blank && objects.images.some((each) => isJbig2WithInk(page, each)))
    throw new Refusal('unsupported-format', { format: 'PDF' });
  return !hasScan && !scan.blank && objects.marks.length > 0 ? { ...scan, typeset: true } : scan;
}

/** PDFium draws a JPEG that is cut short as far as it goes. It also reads some that our own decoder does not. */
async function soundJpeg(page: PdfPage, image: PlacedImage): Promise<Scan | undefined> {
  const bytes = jpegOf(page, image);
  if (!bytes) return undefined;
  return verifyImage(bytes).catch((error: unknown) => {
    if (error instanceof Refusal && ['unsupported-format', 'not-an-image'].includes(error.code))
      return undefined;
    throw error;
  });
}

/** A page as a PDF viewer shows it: its own JPEG where it is nothing else, and otherwise drawn as a PNG. */
export async function scanOfPage(page: PdfPage): Promise<Scan> {
  const objects = objectsOf(page);
  for (const image of objects.images) {
    checkPixels(image);
    const scan = await soundJpeg(page, image);
    if (scan && objects.images.length === 1 && (await isAllOf(page, objects, scan))) return scan;
  }
  return drawn(page, objects);
}
