import { parseAddress } from '../../policy/address.ts';
import type { NumberedBy } from '../../policy/numbered-by.ts';
import { checkImages } from './book-limits.ts';
import type { ImageSource } from './image-source.ts';
import type { Research } from './research.ts';
import { noteHeldBack, waitOf } from './waits.ts';

/** A scan that the browser was told to save in Downloads. */
export interface Download {
  /** Such as `strom-T0001-40.jpg`. */
  name: string;
  task: number;
  book: number;
  number: string;
  numberedBy: NumberedBy | null;
  sha256: string;
  source: ImageSource;
}

/** Call it as the browser starts the download. Image 40 of two books has one name, so the bytes are part of the key. */
export function expectDownload(research: Research, download: Download): void {
  const { name, task, book, number, numberedBy, sha256, source } = download;
  research.db.transaction(() => {
    checkImages(research, book, [number], { urls: [source.url, source.imageUrl] });
    const values = [name, task, book, number, sha256, JSON.stringify(source), research.machine.wall()];
    research.db.run(
      'INSERT OR REPLACE INTO downloads VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...values,
      numberedBy,
    );
  });
}

export function expectedDownloads(research: Research): (Download & { started: number })[] {
  return research.db
    .all<Omit<Download, 'source'> & { source: string; started: number }>(
      'SELECT name, task, book, number, numbered_by AS numberedBy, sha256, source, started FROM downloads ORDER BY started',
    )
    .map((row) => ({ ...row, source: JSON.parse(row.source) as ImageSource }));
}

export function forgetDownload(research: Research, { name, sha256 }: Download): void {
  research.db.run('DELETE FROM downloads WHERE name = ? AND sha256 = ?', name, sha256);
}

/** Tells the task's wait, and gives the site that the human must allow to download several files. */
export function noteDownloadHeldBack(research: Research, { task, number, source }: Download): string {
  const site = parseAddress(source.url ?? '')?.host ?? '';
  const wait = waitOf(research, task);
  if (wait && !wait.heldBack) noteHeldBack(research, wait, { number, site });
  return site;
}
