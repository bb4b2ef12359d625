import { constants } from 'node:fs';
import type { Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { systemCode } from '../../../protocol/errors.ts';
import { contentOf } from './content.ts';
import type { Content, Source } from './content.ts';
import { HEAD_BYTES } from './file-kind.ts';
import { Refusal, unreadable } from './refusal.ts';

const PART_BYTES = 512 * 1024;

/** Changes whenever the file is written to, replaced or renamed. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join(':');
}

function refusing(error: unknown): never {
  throw systemCode(error) === 'ENOENT' ? new Refusal('changing') : unreadable(error);
}

/** A file of the human's that is read only as long as it stays as it was found. Its methods throw a `Refusal`. */
export class OpenFile implements Source {
  readonly #handle: FileHandle;
  readonly #stamp: string;
  readonly length: number;

  private constructor(handle: FileHandle, stats: Stats) {
    this.#handle = handle;
    this.#stamp = stampOf(stats);
    this.length = stats.size;
  }

  static async during<T>(path: string, stats: Stats, work: (file: OpenFile) => Promise<T>): Promise<T> {
    if (stats.isSymbolicLink()) throw new Refusal('link');
    if (!stats.isFile()) throw new Refusal('not-a-file');
    const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
      refusing,
    );
    const file = new OpenFile(handle, stats);
    try {
      return await work(file);
    } catch (error) {
      // What seems wrong with a file that is being written may be right in a moment.
      if (error instanceof Refusal) await file.checkUnchanged();
      throw error;
    } finally {
      await handle.close();
    }
  }

  async checkUnchanged(): Promise<void> {
    if (stampOf(await this.#handle.stat().catch(refusing)) !== this.#stamp) throw new Refusal('changing');
  }

  async #read(from: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let at = 0; at < bytes.length;) {
      const { bytesRead } = await this.#handle.read(bytes, at, bytes.length - at, from + at).catch(refusing);
      if (bytesRead === 0) throw new Refusal('changing');
      at += bytesRead;
    }
    return bytes;
  }

  head(): Promise<Buffer> {
    return this.#read(0, Math.min(HEAD_BYTES, this.length));
  }

  async whole(): Promise<Buffer> {
    const bytes = await this.#read(0, this.length);
    await this.checkUnchanged();
    return bytes;
  }

  async *range(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += PART_BYTES)
      yield await this.#read(at, Math.min(PART_BYTES, end - at));
  }

  async *parts(): AsyncGenerator<Buffer> {
    yield* this.range(0, this.length);
    await this.checkUnchanged();
  }

  content(head: Buffer): Promise<Content> {
    return contentOf(this, head, () => this.whole());
  }
}
