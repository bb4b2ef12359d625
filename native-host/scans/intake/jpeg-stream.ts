import { Refusal } from './refusal.ts';

const [SEQUENTIAL, EXTENDED, START_OF_SCAN, END_OF_IMAGE] = [0xc0, 0xc1, 0xda, 0xd9];
const [JFIF, NOT_FRAMES] = [0xe0, [0xc4, 0xc8, 0xcc]];
const END_MARK = Buffer.from([0xff, END_OF_IMAGE]);
const ALL_COEFFICIENTS = Buffer.from([0, 63, 0]);
const JFIF_1 = Buffer.from('JFIF\0\x01', 'latin1');

interface Segment {
  marker: number;
  start: number;
  /** Of its header. A scan's data follows that, up to the next segment. */
  end: number;
}

/** Steps over each segment, since an embedded preview has an end mark of its own. */
function segmentsOf(bytes: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = bytes.indexOf(0xff, 2); at !== -1; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker === END_OF_IMAGE) return [...segments, { marker, start: at, end: at + 2 }];
    const hasLength = marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8);
    if (hasLength && at + 4 <= bytes.length)
      segments.push({ marker, start: at, end: (at += 2 + bytes.readUInt16BE(at + 2)) });
    else at++;
  }
  return segments;
}

const isFrame = ({ marker }: Segment): boolean => marker <= 0xcf && !NOT_FRAMES.includes(marker);

/** Whether the scans bring every coefficient to its last bit. A progressive JPEG that lacks some is only blurred. */
function hasAllScans(bytes: Buffer, segments: Segment[], frame: Segment, isSequential: boolean): boolean {
  let missing = 64 * (bytes[frame.start + 9] ?? 0);
  for (const { marker, start, end } of segments) {
    if (marker !== START_OF_SCAN) continue;
    const [first = 0, last = 0, bits = 0] = isSequential ? ALL_COEFFICIENTS : bytes.subarray(end - 3, end);
    if ((bits & 0x0f) === 0) missing -= (bytes[start + 4] ?? 0) * (last - first + 1);
  }
  return missing <= 0;
}

export function hasEndMark(bytes: Buffer): boolean {
  return segmentsOf(bytes).at(-1)?.marker === END_OF_IMAGE;
}

/**
 * The same picture without the slips of scanners and phones: stray bytes between segments, wrong constants and a
 * missing end mark. The decoder tells only of the first thing that is odd, so a slip would hide a loss of pixels.
 */
export function tidyJpeg(bytes: Buffer): Buffer {
  const segments = segmentsOf(bytes);
  const frame = segments.find(isFrame);
  if (!frame) throw new Refusal('damaged');
  const isSequential = frame.marker === SEQUENTIAL || frame.marker === EXTENDED;
  const hasEnd = segments.at(-1)?.marker === END_OF_IMAGE;
  if (!hasEnd && !hasAllScans(bytes, segments, frame, isSequential)) throw new Refusal('damaged');
  // A copier may reserve a file's whole length and then stall. Its zeros would decode like any other pixels.
  const lastByte = hasEnd ? 0 : bytes.findLastIndex((byte) => byte !== 0);
  const dataEnd = lastByte + (bytes[lastByte] === 0xff ? 2 : 1);

  let isTidy = hasEnd;
  let expected = 2;
  const parts = segments.flatMap(({ marker, start, end }, index) => {
    isTidy &&= start === expected;
    expected = marker === START_OF_SCAN ? (segments[index + 1]?.start ?? dataEnd) : end;
    const header = bytes.subarray(start, end);
    if (marker === JFIF && header.includes('JFIF\0') && !header.includes(JFIF_1)) {
      isTidy = false;
      return [header.subarray(0, 4), JFIF_1, header.subarray(4 + JFIF_1.length)];
    }
    if (marker !== START_OF_SCAN || !isSequential) return bytes.subarray(start, expected);
    isTidy &&= header.subarray(-3).equals(ALL_COEFFICIENTS);
    return [header.subarray(0, -3), ALL_COEFFICIENTS, bytes.subarray(end, expected)];
  });
  return isTidy ? bytes : Buffer.concat([bytes.subarray(0, 2), ...parts, ...(hasEnd ? [] : [END_MARK])]);
}
