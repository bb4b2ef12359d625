import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import type { Content } from './content.ts';
import { isZip } from './file-kind.ts';
import { OpenFile } from './open-file.ts';
import { scansIn } from './pages.ts';
import { Refusal } from './refusal.ts';
import { smallJpeg } from './decoding.ts';
import { membersOf } from './zip.ts';

/** Large enough to read a page number. The second is for a picture that would not fit in a message. */
const LONGEST_SIDES = [1400, 700];
const MOST_BYTES = 600_000;

async function contentAt(file: OpenFile, inside: string): Promise<Content> {
  const head = await file.head();
  if (inside === '') return file.content(head);
  const member = isZip(head) && (await membersOf(file)).find(({ path }) => path === inside);
  if (!member) throw new Refusal('absent');
  return member.content();
}

/**
 * A file's first page as a JPEG in base64, for a page of the extension. The path may lead on into a ZIP.
 * Throws a `Refusal` if the file is not sound.
 */
export function previewOfFile(path: string): Promise<string | null> {
  let onDisk = path;
  while (!existsSync(onDisk) && onDisk !== dirname(onDisk)) onDisk = dirname(onDisk);
  const stats = statSync(onDisk);
  if (onDisk !== path && !stats.isFile()) return Promise.reject(new Refusal('absent'));
  return OpenFile.during(realpathSync(onDisk), stats, async (file) => {
    const content = await contentAt(file, relative(onDisk, path).replaceAll(sep, '/'));
    for await (const { bytes } of scansIn(content, () => [1])) {
      for (const side of LONGEST_SIDES) {
        const small = await smallJpeg(bytes, side);
        if (small.length <= MOST_BYTES) return small.toString('base64');
      }
    }
    return null;
  });
}
