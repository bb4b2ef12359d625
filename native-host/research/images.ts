import { step, tell } from '../../policy/advice.ts';
import type { Region } from '../../policy/detail.ts';
import { compareNumbers, formatNumbers } from '../../policy/image-number.ts';
import { isSameSize } from '../../policy/region.ts';
import { evidenceOf, isConfirmed, UNCONFIRMING } from '../../policy/numbered-by.ts';
import type { Evidence, NumberedBy } from '../../policy/numbered-by.ts';
import { StromError } from '../../protocol/errors.ts';
import { marks } from '../store/database.ts';
import { checkCount } from './book-count.ts';
import { checkImages } from './book-limits.ts';
import { getBook } from './books.ts';
import { formatId } from './ids.ts';
import { extensionOf, nameOfImage } from './image-names.ts';
import type { ImageSource } from './image-source.ts';
import type { Research } from './research.ts';

export interface Image {
  id: number;
  book: number;
  number: string;
  numberedBy: NumberedBy | null;
  /** `x,y,width,height` in the original's pixels, where this is only a part. */
  region: string | null;
  path: string;
  sha256: string;
  width: number;
  height: number;
  source: ImageSource;
  folio: string | null;
  /** When another image took its place, or its number proved wrong. The file is kept. */
  superseded: string | null;
  /** The hash of the first copy of this page, where this is a sharper one. */
  picture?: string | null;
  /** What was last found wrong with its file. */
  fault?: 'missing' | 'changed' | null;
  /** Who last moved, withdrew or restored it. */
  mendedBy?: 'human' | 'agent' | null;
}

/** Whether the human filed, confirmed or mended it. */
export function isHumansImage({ source, numberedBy, mendedBy }: Image): boolean {
  const fromArchive = source.way === 'browser' || source.way === 'download';
  return numberedBy === 'human' || mendedBy === 'human' || !(fromArchive || source.by === 'agent');
}

/** The same for every copy of one page. */
export function pictureOf({ picture, sha256 }: Image): string {
  return picture ?? sha256;
}

export function formatRegion({ x, y, width, height }: Region): string {
  return [x, y, width, height].join(',');
}

export function parseRegion(recorded: string): Region {
  const [x = 0, y = 0, width = 0, height = 0] = recorded.split(',').map(Number);
  return { x, y, width, height };
}

function select(research: Research, where: string, ...values: (string | number | null)[]): Image[] {
  const sql = `SELECT id, book, number, numbered_by AS numberedBy, region, path, sha256, width, height, source,
    folio, superseded, picture, fault, mended_by AS mendedBy FROM images WHERE ${where}`;
  return research.db
    .all<Omit<Image, 'source'> & { source: string }>(sql, ...values)
    .map((row) => ({ ...row, source: JSON.parse(row.source) as ImageSource }));
}

function inOrder(images: Image[]): Image[] {
  return images.sort(
    (one, other) => one.book - other.book || compareNumbers(one.number, other.number) || one.id - other.id,
  );
}

export function listImages(research: Research, book?: number): Image[] {
  return inOrder(book === undefined ? select(research, '1') : select(research, 'book = ?', book));
}

/** With their regions. */
export function imagesInForce(research: Research, book?: number, numbers?: readonly string[]): Image[] {
  if (book === undefined) return inOrder(select(research, 'superseded IS NULL'));
  const where = 'superseded IS NULL AND book = ?';
  return inOrder(
    numbers
      ? select(
          research,
          `${where} AND number IN (SELECT value FROM json_each(?))`,
          book,
          JSON.stringify(numbers),
        )
      : select(research, where, book),
  );
}

export function untidyImages(research: Research): Image[] {
  return select(research, 'id IN (SELECT image FROM untidy)');
}

export function imageWithId(research: Research, id: number): Image {
  const [image] = select(research, 'id = ?', id);
  if (!image) throw new Error(`The research has no record ${id} of an image`);
  return image;
}

/** With regions, and with those that are superseded. */
export function unconfirmedImages(research: Research, book?: number): Image[] {
  const where = `numbered_by IN (${marks(UNCONFIRMING)}) AND book = coalesce(?, book)`;
  return inOrder(select(research, where, ...UNCONFIRMING, book ?? null));
}

/** The same bytes, or another level of the same tiled scan. */
function isCopyOf(image: Pick<Image, 'sha256' | 'source' | 'numberedBy'>, held: Image): boolean {
  const [one, other] = [image.source, held.source];
  const sameScan = one.fullSize && other.fullSize && isSameSize(one.fullSize, other.fullSize);
  const samePage = (isConfirmed(image) && isConfirmed(held) && !held.mendedBy) || one.url === other.url;
  return image.sha256 === held.sha256 || Boolean(sameScan && samePage && one.level !== other.level);
}

/** Writes the record of a file that is in place. An image that held its number is superseded. */
export function recordImage(research: Research, image: Omit<Image, 'id' | 'superseded'>): Image {
  const { book, number, region, source } = image;
  // What an archive gives is a limit on the agent. The human's own files need only a number that the book has.
  if (source.way === 'browser' || source.way === 'download')
    checkImages(research, book, [number], { urls: [source.url, source.imageUrl] });
  else checkCount(getBook(research, book), [number]);
  const held = heldImage(research, book, number, region);
  if (held) setAside(research, held);
  return insertImage(research, {
    ...image,
    superseded: null,
    picture: held && isCopyOf(image, held) ? pictureOf(held) : null,
  });
}

/** Writes a record as it is given. */
export function insertImage(research: Research, image: Omit<Image, 'id'>): Image {
  const { book, number, numberedBy, region, path, sha256, width, height, source, folio } = image;
  const { id } = research.db.run(
    `INSERT INTO images (book, number, numbered_by, region, path, sha256, width, height, source, folio, superseded, picture)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[book, number, numberedBy, region, path, sha256, width, height, JSON.stringify(source), folio],
    ...[image.superseded, image.picture ?? null],
  );
  // What has its name may be an image that was set aside under an earlier format.
  if (path !== nameOfImage(image, extensionOf(path)))
    for (const record of recordsOf(research, book, number)) markUntidy(research, record.id);
  return { ...image, id };
}

/** Its file and sidecar are to follow the record. */
export function markUntidy({ db }: Research, id: number): void {
  db.run('INSERT OR IGNORE INTO untidy (image) VALUES (?)', id);
}

/** Its sidecar is then out of date. */
export function setNumberedBy(research: Research, image: Image, numberedBy: NumberedBy | null): Image {
  research.db.run('UPDATE images SET numbered_by = ? WHERE id = ?', numberedBy, image.id);
  return { ...image, numberedBy };
}

/** Its file is back. */
export function clearFault(research: Research, image: Image): Image {
  research.db.run('UPDATE images SET fault = NULL WHERE id = ?', image.id);
  return { ...image, fault: null };
}

/** Frees a number that has proved wrong. The file and its record are kept. */
export function setAside(research: Research, { id }: Image): void {
  research.db.run(
    'UPDATE images SET superseded = ? WHERE id = ? AND superseded IS NULL',
    research.time(),
    id,
  );
}

/** Every version and region of one image, the earliest first. */
export function recordsOf(research: Research, book: number, number: string): Image[] {
  return inOrder(select(research, 'book = ? AND number = ?', book, number));
}

/** Notes the folio on every version and region of an image, and gives them. */
export function setFolio(research: Research, book: number, number: string, folio: string | null): Image[] {
  getImage(research, book, number);
  research.db.run('UPDATE images SET folio = ? WHERE book = ? AND number = ?', folio, book, number);
  return recordsOf(research, book, number);
}

export function thumbnailPath(sha256: string): string {
  return `media/.thumbnails/${sha256}.jpg`;
}

export function imagesWithHash(research: Research, sha256: string): Image[] {
  return select(research, 'sha256 = ?', sha256);
}

export function heldImage(
  research: Research,
  book: number,
  number: string,
  region: string | null = null,
): Image | undefined {
  return select(
    research,
    'book = ? AND number = ? AND region IS ? AND superseded IS NULL',
    book,
    number,
    region,
  )[0];
}

export function getImage(research: Research, book: number, number: string): Image {
  const image = heldImage(research, book, number);
  if (image) return image;
  throw noSuchImage(book, number);
}

export function noSuchImage(book: number, number: string): StromError {
  const id = formatId('B', book);
  return new StromError(
    'not-found',
    `Image ${number} of ${id} is not in this research.`,
    tell`See: ${step('media.list', { book: id })}`,
  );
}

/** The numbers of which the whole image is in. */
export function heldNumbers(research: Research, book: number): Set<string> {
  // One row crosses into JavaScript much faster than thousands.
  const sql = `SELECT json_group_array(number) AS numbers FROM images
    WHERE book = ? AND region IS NULL AND superseded IS NULL AND fault IS NULL`;
  return new Set(JSON.parse(research.db.get<{ numbers: string }>(sql, book)?.numbers ?? '[]') as string[]);
}

/** How many whole images each book has in force. */
export function savedCounts({ db }: Research): Map<number, number> {
  const sql =
    'SELECT book, count(*) AS saved FROM images WHERE region IS NULL AND superseded IS NULL GROUP BY book';
  return new Map(db.all<{ book: number; saved: number }>(sql).map(({ book, saved }) => [book, saved]));
}

/** The numbers whose whole image is in, but unconfirmed. */
export function unconfirmedNumbers(research: Research, book: number): string[] {
  return unconfirmedImages(research, book)
    .filter(({ region, superseded }) => region === null && superseded === null)
    .map(({ number }) => number);
}

export function imageId({ book, number }: Pick<Image, 'book' | 'number'>): string {
  return `${formatId('B', book)}:${number}`;
}

/** Of places in one book: `B0001:40-42,45`. */
export function rangeId(places: readonly Pick<Image, 'book' | 'number'>[]): string {
  const numbers = formatNumbers([...new Set(places.map(({ number }) => number))]).replaceAll(' ', '');
  return `${formatId('B', places[0]?.book ?? 0)}:${numbers}`;
}

export type ImageJson = Omit<Image, 'id' | 'book' | 'number' | 'picture' | 'mendedBy'> &
  Evidence & { recordset: string; image: string };

export function imageJson(research: Research, image: Image): ImageJson {
  const { sha256, width, height, source, region, folio, superseded, fault = null } = image;
  const names = {
    recordset: formatId('B', image.book),
    image: image.number,
    path: research.path(image.path),
  };
  return { ...names, ...evidenceOf(image), sha256, width, height, source, region, folio, superseded, fault };
}
