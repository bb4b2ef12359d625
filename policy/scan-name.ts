import { imageNumber } from './image-number.ts';

const LONGEST_NAME = 1024;
const EXTENSION =
  /\.(?:jpe?g|jpe|jfif|pjpeg|png|tiff?|webp|gif|pdf|jp2|j2k|jxl|hei[cf]|avif|bmp|djvu|html?|svg|bin|zip|dat|php|aspx?)$/i;
/** What browsers and file managers add to a name that is taken. */
const COPY_MARK = /(?:\(\d{1,3}\)|[ _–-](?:copy|kopie)(?: \d{1,3})?|\((?:copy|kopie)\))$/i;
const PARTIAL = /\.(?:crdownload|part|partial|download|opdownload|filepart|tmp)$/i;
const AGENTS_DOWNLOAD = /^strom-T\d+-/i;
const LITTER =
  /^(?:\.|~\$|(?:thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|@eadir|icon\r)$)|zone\.identifier$|\.(?:jpg|png|tif|webp|gif|jp2|heic|avif)\.json$/i;

/** A download under way, a file that a system keeps for itself, or one of our sidecars. */
export function isIgnored(name: string): boolean {
  return PARTIAL.test(name) || LITTER.test(name);
}

/** The name that a download under way will have. Firefox keeps an empty file there meanwhile. */
export function nameWhenDownloaded(name: string): string | undefined {
  return PARTIAL.test(name) ? name.replace(PARTIAL, '') : undefined;
}

/** `40 (1).jpg.jpg` is `40`. */
export function stemOf(name: string): string {
  let stem = name.slice(0, LONGEST_NAME).normalize('NFKC');
  for (let before = ''; stem !== before;) {
    before = stem;
    stem = stem
      .trim()
      .replace(EXTENSION, '')
      .replace(COPY_MARK, (mark, at: number) => (at === 0 ? mark : ''));
    if (stem !== before) stem = stem.trimEnd().replace(/ [–-]$/, '');
  }
  return stem;
}

/** Whether the name suggests an image at all, unlike `notes.txt`. */
export function isNamedLikeImage(name: string): boolean {
  return EXTENSION.test(name.trim()) || !name.includes('.');
}

/** Whether `media save --via downloads` gave the file its name. */
export function isAgentsDownload(name: string): boolean {
  return AGENTS_DOWNLOAD.test(stemOf(name));
}

/** The number of the image that a file's name gives: `040.jpeg`, ` 9A.jpg`, `strom-T0001-40.jpg`. */
export function numberInName(name: string): string | undefined {
  return imageNumber(stemOf(name).replace(AGENTS_DOWNLOAD, ''));
}

/** The number and those after it, one for each page. None follows a number with a letter. */
export function numbersFrom(first: string, pages: number): string[] {
  if (!/^\d+$/.test(first)) return [first];
  return Array.from({ length: pages }, (_, page) => String(Number(first) + page));
}

const NATURAL = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

/** `scan_2` before `scan_10`, and `scan` before `scan (1)`, as they were saved. */
export function compareNames(one: string, other: string): number {
  const bare = (name: string): string => name.trim().replace(EXTENSION, '');
  return NATURAL.compare(bare(one), bare(other)) || (one < other ? -1 : one > other ? 1 : 0);
}
