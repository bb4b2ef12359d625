import { existsSync } from 'node:fs';
import { getBook, listBooks, storeBook, UNDESCRIBED } from '../../research/books.ts';
import { heldNumbers, imagesWithHash } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { SurveyedFile } from './survey.ts';

export const DOCUMENTS_TITLE = 'Documents';

const keyOf = (dir: string): string => `imported:${dir}`;

function remembered(research: Research, dir: string): number | undefined {
  const id = research.meta(keyOf(dir)) as number | undefined;
  return listBooks(research).find((book) => book.id === id)?.id;
}

/** Its filed copy has been deleted or changed, and an import brings it back. */
export function isLost(research: Research, { superseded, fault, path }: Image): boolean {
  return !superseded && (Boolean(fault) || !existsSync(research.path(path)));
}

/** The records that a file of this name and these bytes has made, also if they were since moved or withdrawn. */
export function recordsFrom(
  research: Research,
  { name, hashes }: SurveyedFile,
  blanks: ReadonlySet<string>,
): Image[] {
  const telling = hashes.filter((hash) => !blanks.has(hash));
  return (telling.length > 0 ? telling : hashes)
    .flatMap((hash) => imagesWithHash(research, hash))
    .filter(({ source }) => source.file === name);
}

/**
 * The book that a folder was imported into before. Its files tell, so that the folder may have moved, and
 * another memory stick at the same path is not taken for it.
 */
export function earlierBookOf(
  research: Research,
  { dir, name }: { dir: string; name: string },
  records: readonly Image[],
  files: number,
): number | undefined {
  const shared = new Map<number, { all: number; fromHere: number }>();
  for (const { book, source } of records) {
    const { all = 0, fromHere = 0 } = shared.get(book) ?? {};
    shared.set(book, {
      all: all + 1,
      fromHere: fromHere + Number(source.folder?.split('/').at(-1) === name),
    });
  }
  const noted = remembered(research, dir);
  if (noted !== undefined && (shared.has(noted) || heldNumbers(research, noted).size === 0)) return noted;
  // A folder of favourite pages shares a few files with a book, and is not that book.
  return [...shared].find(
    ([book, { all, fromHere }]) =>
      getBook(research, book).kind === 'book' &&
      (fromHere * 2 > files || ((all > 1 || fromHere > 0) && all * 2 > heldNumbers(research, book).size)),
  )?.[0];
}

export function documentsBook(research: Research): number | undefined {
  return listBooks(research).find(({ kind }) => kind === 'documents')?.id;
}

export function makeDocumentsBook(research: Research): number {
  return research.db.transaction(
    () =>
      documentsBook(research) ??
      storeBook(research, { ...UNDESCRIBED, kind: 'documents', title: DOCUMENTS_TITLE }).id,
  );
}

/** Gives the function that makes a folder's book, or takes the one that another import has made meanwhile. */
export function bookMaker(research: Research, dir: string, title: string): () => number {
  const before = remembered(research, dir);
  return () =>
    research.db.transaction(() => {
      const now = remembered(research, dir);
      if (now !== undefined && now !== before) return now;
      const { id } = storeBook(research, { ...UNDESCRIBED, title });
      research.setMeta(keyOf(dir), id);
      return id;
    });
}
