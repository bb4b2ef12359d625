import sharp from 'sharp';

/** Every square of this many pixels bears a mark that names its image, column and row. */
const MARK_SPACING = 256;
const DOT = 16;
const MARK_AT = 24;
const DOTS_A_ROW = 6;
const BITS = 24;

const markOf = (image, column, row) => (image % 1024) * 16384 + (column % 128) * 128 + (row % 128);

/** Where each whole mark of a scan lies, and what it says. */
function* marksOf({ image, width, height }) {
  for (let row = 0; row * MARK_SPACING + MARK_AT + 4 * DOT <= height; row++) {
    for (let column = 0; column * MARK_SPACING + MARK_AT + DOTS_A_ROW * DOT <= width; column++) {
      const [x, y] = [column * MARK_SPACING + MARK_AT, row * MARK_SPACING + MARK_AT];
      yield { x, y, column, row, value: markOf(image, column, row) };
    }
  }
}

function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The paper repeats after this many rows, a number that no tile's size is a multiple of. */
const PAPER_ROWS = 97;

/** Toned, grainy paper with the shadow of its fold. */
function paper(width, height, grain, random) {
  const strip = Buffer.allocUnsafe(width * PAPER_ROWS * 3);
  for (let at = 0; at < strip.length;) {
    for (let x = 0; x < width; x++) {
      const tone = 218 - 40 / (1 + Math.abs(x - width / 2) / 12) + random() * grain;
      strip[at++] = tone;
      strip[at++] = tone - 12;
      strip[at++] = tone - 40;
    }
  }
  return Buffer.alloc(width * height * 3, strip);
}

/** The pixels of a register's page: paper, ruled columns, lines of script, and the marks. */
function paint({ image, width, height, grain }) {
  const random = randomFrom(image * 7919 + 1);
  const data = paper(width, height, grain, random);
  const fill = (left, top, across, down, tone) => {
    const [from, to] = [Math.min(width, left), Math.min(width, left + across)];
    for (let y = top; y < Math.min(height, top + down); y++)
      for (let at = (y * width + from) * 3; at < (y * width + to) * 3; at++) data[at] = tone;
  };
  for (let column = 1; column < 8; column++) fill(Math.round((column * width) / 8), 0, 2, height, 120);
  for (let line = 64; line < height; line += 64) {
    fill(0, line, width, 1, 150);
    for (let x = 30; x < width - 30; x += 20 + Math.floor(random() * 30)) {
      const [length, slant] = [60 + random() * 200, 0.2 + random() * 0.2];
      for (let step = 0; step < length; step++) {
        const rise = Math.sin(step * slant) * (7 + 6 * Math.sin(step / 9));
        fill(Math.round(x + step / 2 + rise / 2 + 8), Math.round(line - 18 - rise), 2, 2, 60);
      }
      x += Math.round(length / 2);
    }
  }
  for (const { x, y, value } of marksOf({ image, width, height })) {
    for (let bit = 0; bit < BITS; bit++) {
      const [left, top] = [x + (bit % DOTS_A_ROW) * DOT, y + Math.floor(bit / DOTS_A_ROW) * DOT];
      fill(left, top, DOT, DOT, (value >> bit) & 1 ? 10 : 250);
    }
  }
  return data;
}

const scans = new Map();
/** Each holds its pixels, and a benchmark shows thousands. */
let mostKept = 150;

/** For a long run that looks at each scan once. */
export const keepFewScans = () => (mostKept = 4);

/** A generated scan. The same image number and size always give the same bytes. */
export function scan(image, width = 2000, height = 1400, { grain = 6, quality = 85 } = {}) {
  const key = [image, width, height, grain, quality].join();
  if (scans.has(key)) return scans.get(key);
  const made = new Map();
  const once = (name, make) => made.get(name) ?? made.set(name, make()).get(name);
  const from = (data, size) => sharp(data, { raw: { ...size, channels: 3 }, limitInputPixels: false });
  const page = {
    image,
    width,
    height,
    /** Raw RGB, scaled to a size. */
    pixels: (size = { width, height }) =>
      once(`${size.width}x${size.height}`, async () =>
        size.width === width && size.height === height
          ? paint({ image, width, height, grain })
          : from(await page.pixels(), { width, height })
              .resize({ ...size, fit: 'fill' })
              .raw()
              .toBuffer(),
      ),
    /** The whole scan as a JPEG, or a smaller copy of this width. */
    jpeg: (across = width) =>
      once(`jpeg ${across}`, async () => {
        const size = { width: across, height: Math.round((height * across) / width) };
        return from(await page.pixels(size), size)
          .jpeg({ quality, optimiseCoding: false })
          .toBuffer();
      }),
    /** A part of the scan at a size, as a JPEG. What lies outside is left off. */
    async tile(size, left, top, across, down) {
      const part = { width: Math.min(across, size.width - left), height: Math.min(down, size.height - top) };
      return from(await page.pixels(size), size)
        .extract({ left, top, ...part })
        .jpeg({ quality: 92, optimiseCoding: false })
        .toBuffer();
    },
    /** A region of the original, scaled to a size. */
    async part({ region, size, rotation = 0, grey = false, format = 'jpg' }) {
      return from(await page.pixels(), { width, height })
        .extract(region)
        .resize({ ...size, fit: 'fill' })
        .rotate(rotation)
        .greyscale(grey)
        .toFormat(format, format === 'jpg' ? { quality: 92, optimiseCoding: false } : {})
        .toBuffer();
    },
  };
  if (scans.size >= mostKept) scans.delete(scans.keys().next().value);
  return scans.set(key, page).get(key);
}

/**
 * Reads every mark of a saved file and compares it with the scan's. `region` is the part of the original
 * that the file should show. `worstBlock` is the greatest mean difference of any 16 px square from the
 * original, which a seam that is off by one pixel drives up.
 */
export async function checkMarks(
  file,
  page,
  region = { x: 0, y: 0, width: page.width, height: page.height },
) {
  const { data, info } = await sharp(file, { limitInputPixels: false })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const scale = info.width / region.width;
  const isDark = (x, y) =>
    data[
      (Math.floor((y - region.y) * scale) * info.width + Math.floor((x - region.x) * scale)) * info.channels
    ] < 128;
  const result = { width: info.width, height: info.height, marks: 0, wrong: [], worstBlock: undefined };
  for (const { x, y, column, row, value } of marksOf(page)) {
    const inside = x >= region.x && y >= region.y;
    if (!inside || x + DOTS_A_ROW * DOT > region.x + region.width || y + 4 * DOT > region.y + region.height)
      continue;
    let read = 0;
    for (let bit = 0; bit < BITS; bit++) {
      if (isDark(x + ((bit % DOTS_A_ROW) + 0.5) * DOT, y + (Math.floor(bit / DOTS_A_ROW) + 0.5) * DOT))
        read |= 1 << bit;
    }
    result.marks++;
    if (read !== value) result.wrong.push(`${column},${row}`);
  }
  if (scale === 1) result.worstBlock = worstBlock(data, info, await page.pixels(), page.width, region);
  return result;
}

/** The image number that a picture of a whole scan bears, by its first mark. `width` is the scan's own. */
export async function imageShownBy(picture, width) {
  const { data, info } = await sharp(picture).greyscale().raw().toBuffer({ resolveWithObject: true });
  const middleOf = (dot) => Math.floor(((MARK_AT + (dot + 0.5) * DOT) * info.width) / width);
  let read = 0;
  for (let bit = 0; bit < BITS; bit++)
    if (data[middleOf(Math.floor(bit / DOTS_A_ROW)) * info.width + middleOf(bit % DOTS_A_ROW)] < 128)
      read |= 1 << bit;
  return read / markOf(1, 0, 0);
}

function worstBlock(data, info, original, stride, region) {
  let worst = 0;
  for (let top = 0; top < info.height; top += 16) {
    for (let left = 0; left < info.width; left += 16) {
      let [sum, count] = [0, 0];
      for (let y = top; y < Math.min(info.height, top + 16); y++) {
        for (let x = left; x < Math.min(info.width, left + 16); x++, count++) {
          const expected = original[((y + region.y) * stride + x + region.x) * 3 + 1];
          sum += Math.abs(data[(y * info.width + x) * info.channels + 1] - expected);
        }
      }
      worst = Math.max(worst, sum / count);
    }
  }
  return worst;
}
