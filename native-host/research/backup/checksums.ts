import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Checksums } from './format.ts';

/** Sums up the bytes that pass through it. */
export class Summing {
  readonly #hash = createHash('sha256');
  #bytes = 0;
  #crc32 = 0;

  add(chunk: Buffer): this {
    this.#hash.update(chunk);
    this.#bytes += chunk.length;
    if (chunk.length > 0) this.#crc32 = crc32(chunk, this.#crc32);
    return this;
  }

  async *through(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk);
      yield chunk;
    }
  }

  end(): Checksums {
    return { bytes: this.#bytes, crc32: this.#crc32, sha256: this.#hash.digest('hex') };
  }
}

/** Undefined for a file that cannot be read. */
export async function sha256OfFile(path: string): Promise<string | undefined> {
  const sums = new Summing();
  try {
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) sums.add(chunk);
    return sums.end().sha256;
  } catch {
    return undefined;
  }
}
