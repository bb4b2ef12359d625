import { MAX_IMAGES } from '../../../policy/image-number.ts';
import { Refusal } from './refusal.ts';

const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  stripLengths: 279,
  xResolution: 282,
  yResolution: 283,
  pageNumber: 297,
  tileOffsets: 324,
  tileLengths: 325,
  subDirectories: 330,
  exif: 34665,
  gps: 34853,
  dngVersion: 50706,
};
/** In bytes, by the number of the type. */
const TYPE_LENGTHS = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const RATIONAL = 5;

/** What a TIFF says of one of its images. */
export interface Directory {
  /** Where it is, and where it and its longer values end. */
  start: number;
  end: number;
  next: number;
  /** None where it lacks the tag. */
  values(tag: keyof typeof TAGS): number[];
}

/** Throws a `RangeError` where the directory is past the end of the file. */
export function directoryAt(bytes: Buffer, given?: number): Directory {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes[0] === 0x49;
  const read = (at: number, length: number): number => {
    if (length === 8) return Number(view.getBigUint64(at, little));
    if (length === 4) return view.getUint32(at, little);
    return length === 2 ? view.getUint16(at, little) : view.getUint8(at);
  };
  const [word, countLength] = read(2, 2) === 43 ? [8, 8] : [4, 2];
  const start = given ?? read(word, word);
  const entryLength = 4 + 2 * word;
  const last = start + countLength + read(start, countLength) * entryLength;
  const next = read(last, word);
  let end = last + word;

  const entries = new Map<number, { type: number; count: number; at: number }>();
  for (let entry = start + countLength; entry < last; entry += entryLength) {
    const [type, count] = [read(entry + 2, 2), read(entry + 4, word)];
    const length = count * (TYPE_LENGTHS[type] ?? 0);
    const at = length > word ? read(entry + 4 + word, word) : entry + 4 + word;
    // A value that begins at the file's end was cut off. One that lies far beyond is an editor's slip.
    if (at <= bytes.length + 1 && at + length > bytes.length) throw new RangeError('Cut short.');
    if (length === 0 || at + length > bytes.length) continue;
    entries.set(read(entry, 2), { type, count, at });
    end = Math.max(end, at + length);
  }
  const values: Directory['values'] = (tag) => {
    const { type = 0, count = 0, at = 0 } = entries.get(TAGS[tag]) ?? {};
    const length = TYPE_LENGTHS[type] ?? 0;
    return Array.from({ length: count }, (_, index) => {
      const from = at + index * length;
      return type === RATIONAL ? read(from, 4) / read(from + 4, 4) : read(from, length);
    });
  };
  return { start, end, next, values };
}

/** The chain of a TIFF's images, or its start. The decoder does not tell that it breaks off, as when it is cut short. */
export function directoriesOf(bytes: Buffer, most = Infinity): Directory[] {
  const chain = new Map<number, Directory>();
  try {
    for (let directory = directoryAt(bytes); ; directory = directoryAt(bytes, directory.next)) {
      if (directory.start === 0 || directory.values('width').length === 0) throw new Refusal('damaged');
      if (chain.size >= 10 * MAX_IMAGES) throw new Refusal('too-many-pages', { limit: MAX_IMAGES });
      chain.set(directory.start, directory);
      if (directory.next === 0 || chain.has(directory.next) || chain.size >= most) return [...chain.values()];
    }
  } catch (error) {
    throw error instanceof RangeError ? new Refusal('damaged') : error;
  }
}
