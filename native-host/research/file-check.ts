import { existsSync } from 'node:fs';
import { step, tell } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { hashOfFileNow } from '../platform/file-hash.ts';
import { formatId } from './ids.ts';
import { imageId, imagesInForce } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';
import { tidyNames } from './tidy.ts';

/** `content` reads each file. `presence` reads only those that were at fault before. */
type Depth = 'content' | 'presence';

function faultOf(research: Research, image: Image, depth: Depth): Image['fault'] {
  const path = research.path(image.path);
  if (depth === 'presence' && !image.fault) return existsSync(path) ? null : 'missing';
  const sha256 = hashOfFileNow(path);
  return sha256 === undefined ? 'missing' : sha256 === image.sha256 ? null : 'changed';
}

/**
 * Compares the files of the images in force with their records, notes what it finds, and gives them.
 * An image at fault counts as not saved, until its file is back or another is filed in its place.
 * Call it outside any transaction.
 */
export function checkFiles(
  research: Research,
  { book, numbers }: { book?: number | undefined; numbers?: readonly string[] },
  depth: Depth = 'content',
): Image[] {
  tidyNames(research);
  const images = imagesInForce(research, book, numbers);
  const found = images.map((image) => ({ ...image, fault: faultOf(research, image, depth) }));
  const news = found.filter((image, index) => image.fault !== images[index]?.fault);
  // Another process may be renaming the file just now, and then its record is left to the next check.
  const sql = `UPDATE images SET fault = ? WHERE id = ? AND path = ?
    AND NOT EXISTS (SELECT 1 FROM untidy WHERE image = images.id AND target IS NOT NULL)`;
  if (news.length > 0)
    research.db.transaction(() => {
      for (const { fault = null, id, path } of news) research.db.run(sql, fault, id, path);
    });
  return found;
}

/** The image, unless its file was found at fault. */
export function soundImage(research: Research, image: Image): Image {
  if (!image.fault) return image;
  const [name, path] = [imageId(image), research.path(image.path)];
  const again = step('task.wait', { images: name }, { task: '<task>' });
  const repair = step('verify', { repair: true });
  if (image.fault === 'missing')
    throw new StromError(
      'file-missing',
      `The file of ${name} is gone: ${path}`,
      tell`Put it back, or look for it under another name: ${repair}\nElse save it again, or have the human save it: ${again}`,
    );
  const files = [path];
  const keep = step('media.add', {
    files,
    recordset: formatId('B', image.book),
    image: image.number,
  });
  throw new StromError(
    'file-changed',
    `${path} is no longer the picture that was filed as ${name}.`,
    tell`If files were renamed: ${repair}\nIf it was only turned or touched up: ${keep}\nElse save it again, or have the human save it: ${again}`,
  );
}
