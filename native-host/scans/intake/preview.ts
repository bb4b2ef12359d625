import { realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { scansIn } from './pages.ts';
import { readUnchanged } from './reading.ts';
import { decoding } from './verify.ts';

/** Large enough to read a page number. The second is for a picture that would not fit in a message. */
const LONGEST_SIDES = [1400, 700];
const MOST_BYTES = 600_000;

/** A file's first page as a JPEG in base64, for a page of the extension. Throws a `Refusal` if it is not sound. */
export async function previewOfFile(path: string): Promise<string | null> {
  const file = { path, name: basename(path), target: realpathSync(path), stats: statSync(path) };
  for await (const { bytes } of scansIn(await readUnchanged(file))) {
    for (const side of LONGEST_SIDES) {
      const small = await decoding(bytes, {}, (image) =>
        image
          .autoOrient()
          .resize(side, side, { fit: 'inside', withoutEnlargement: true })
          .flatten({ background: 'white' })
          .jpeg({ quality: 70 })
          .toBuffer(),
      );
      if (small.length <= MOST_BYTES) return small.toString('base64');
    }
  }
  return null;
}
