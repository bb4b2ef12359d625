import { closeSync, createReadStream, createWriteStream, fstatSync, openSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { systemCode } from '../../../protocol/errors.ts';
import { Summing } from './checksums.ts';
import type { PackedFile } from './format.ts';

/** Scans are packed already, and a small file takes longer to pack than to write. */
const WORTH_PACKING = /\.(?:db|jsonl?|txt|md|csv|html?|xml|ged)$/i;
const WORTH_PACKING_FROM_BYTES = 16 * 1024;
const CHUNK_BYTES = 1024 * 1024;

/** A ZIP takes a backslash for the end of a folder's name. The list of contents has the true name. */
const entryName = (name: string): string => name.replaceAll('\\', '_');

function openIfThere(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Streams files into a new ZIP, one at a time. */
export class ZipWriter {
  readonly #zip = new ZipFile();
  readonly #output = this.#zip.outputStream.pipe(new PassThrough());
  readonly #written: Promise<void>;
  #reading = Readable.from([]);
  /** yazl keeps what it is given for each entry, and a stream of its own for each would fill the memory. */
  readonly #handOver = (take: (error: null, stream: Readable) => void): void => take(null, this.#reading);

  constructor(path: string, signal: AbortSignal | undefined) {
    this.#zip.on('error', (error: Error) => this.#output.destroy(error));
    this.#written = pipeline(this.#output, createWriteStream(path, { flags: 'wx', flush: true }), { signal });
    this.#written.catch((error: unknown) =>
      this.#reading.on('error', () => undefined).destroy(error as Error),
    );
  }

  addFolder(name: string): void {
    this.#zip.addEmptyDirectory(entryName(name));
  }

  addText(name: string, text: Buffer): void {
    this.#zip.addBuffer(text, name);
  }

  /** Gives what went in, or nothing where the file has gone since it was listed. */
  async addFile(name: string, source: string): Promise<Omit<PackedFile, 'path'> | undefined> {
    if (this.#output.destroyed) await this.#written;
    const fd = openIfThere(source);
    if (fd === undefined) return undefined;
    const { size, mtime, mode } = fstatSync(fd);
    const sums = new Summing();
    if (size === 0) closeSync(fd);
    const chunks =
      size === 0
        ? []
        : sums.through(createReadStream(source, { fd, highWaterMark: Math.min(size, CHUNK_BYTES) }));
    this.#reading = Readable.from(chunks, { objectMode: false });
    const compress = size >= WORTH_PACKING_FROM_BYTES && WORTH_PACKING.test(name);
    this.#zip.addReadStreamLazy(entryName(name), { mtime, mode, compress }, this.#handOver);
    await finished(this.#reading);
    return { ...sums.end(), modified: mtime.getTime() };
  }

  async end(): Promise<void> {
    this.#zip.end();
    await this.#written;
  }

  /** Lets go of the file, whole or not. */
  async close(): Promise<void> {
    this.#output.destroy();
    await this.#written.catch(() => undefined);
  }
}
