import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { MAX_SCAN_BYTES } from '../../../policy/detail.ts';
import { isIgnored } from '../../../policy/scan-name.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { startsLikeImage } from '../../platform/image-formats.ts';
import { contentOf, headOf } from './content.ts';
import type { Content, Source } from './content.ts';
import type { OpenFile } from './open-file.ts';
import { Refusal } from './refusal.ts';

const MOST_ENTRIES = 10_000;
/** A ZIP may unpack to the size of one scan, or to this many times its own. */
const MOST_GROWTH = 50;
const SYSTEM_FOLDER = /(?:^|\/)(?:__MACOSX|@eaDir)\//i;
/** Office documents and e-books are ZIPs too. */
const DOCUMENT_PARTS = ['[Content_Types].xml', 'mimetype'];
const [FILE_TYPE, SYMBOLIC_LINK] = [0o170000, 0o120000];

export interface Member {
  /** Inside the ZIP. It never becomes a path on disk. */
  path: string;
  length: number;
  modified: number;
  /** Throws a `Refusal`. */
  content: () => Promise<Content>;
}

function sourceOf(zip: ZipFile, entry: Entry): Source {
  return {
    length: entry.uncompressedSize,
    async *parts() {
      let checksum = 0;
      try {
        for await (const part of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
          checksum = crc32(part, checksum);
          yield part;
        }
      } catch {
        throw new Refusal('damaged');
      }
      if (checksum !== entry.crc32) throw new Refusal('damaged');
    },
  };
}

async function whole(source: Source): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(source.length);
  let length = 0;
  for await (const part of source.parts()) length += part.copy(bytes, length);
  return bytes;
}

/** macOS writes names in UTF-8 without saying so. */
function pathOf({ fileName, fileNameRaw }: Entry): string {
  return posix.normalize(isUtf8(fileNameRaw) ? fileNameRaw.toString().replaceAll('\\', '/') : fileName);
}

async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  if (zip.entryCount > MOST_ENTRIES)
    throw new Refusal('zip-too-full', { files: MOST_ENTRIES, times: MOST_GROWTH });
  const entries: Entry[] = [];
  try {
    for await (const entry of zip.eachEntry()) entries.push(entry);
  } catch (error) {
    if (/encrypt/i.test(messageOf(error))) throw new Refusal('encrypted');
    throw new Refusal(/^(?:absolute|invalid relative) path/.test(messageOf(error)) ? 'zip-names' : 'damaged');
  }
  const files = entries.filter((entry) => !pathOf(entry).endsWith('/') && !SYSTEM_FOLDER.test(pathOf(entry)));
  const paths = new Set(files.map(pathOf));
  if (paths.size < files.length || [...paths].some((path) => /^(?:\.\.)?\//.test(path)))
    throw new Refusal('zip-names');
  if (DOCUMENT_PARTS.some((part) => paths.has(part))) throw new Refusal('not-an-image');
  if (files.some((entry) => entry.isEncrypted())) throw new Refusal('encrypted');
  if (!files.every((entry) => entry.canDecodeFileData())) throw new Refusal('packed');
  const unpacked = files.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (unpacked > Math.max(MAX_SCAN_BYTES, zip.fileSize * MOST_GROWTH))
    throw new Refusal('zip-too-full', { files: MOST_ENTRIES, times: MOST_GROWTH });
  return files;
}

/** Litter is deleted with its ZIP, so a picture is none, whatever it is called. */
async function isLitter(path: string, source: Source): Promise<boolean> {
  if (!isIgnored(posix.basename(path))) return false;
  const head = (await headOf(source)).toString('latin1');
  return !startsLikeImage(head) && !head.startsWith('%PDF-');
}

async function openZip(file: OpenFile): Promise<ZipFile> {
  const { fromRandomAccessReaderPromise, RandomAccessReader } = await import('yauzl');
  // yauzl's own reader of files throws, uncaught, when one of two streams is closed early.
  const reader = new (class extends RandomAccessReader {
    override _readStreamForRange(start: number, end: number): Readable {
      return Readable.from(file.range(start, end), { objectMode: false });
    }
  })();
  return fromRandomAccessReaderPromise(reader, file.length, { autoClose: false }).catch((error: unknown) => {
    throw new Refusal(/multi-disk/.test(messageOf(error)) ? 'packed' : 'damaged');
  });
}

/** The files in a ZIP, without litter. Throws a `Refusal`. */
export async function membersOf(file: OpenFile): Promise<Member[]> {
  const zip = await openZip(file);
  const members: Member[] = [];
  for (const entry of await entriesOf(zip)) {
    const [path, source] = [pathOf(entry), sourceOf(zip, entry)];
    if (await isLitter(path, source)) continue;
    const content = async (): Promise<Content> => {
      if (((entry.externalFileAttributes >>> 16) & FILE_TYPE) === SYMBOLIC_LINK) throw new Refusal('link');
      return contentOf(source, await headOf(source), () => whole(source));
    };
    members.push({ path, length: source.length, modified: entry.getLastModDate().getTime(), content });
  }
  if (members.length === 0) throw new Refusal('empty');
  return members;
}
