import type { Research } from '../../research/research.ts';

/** A file in a wait's folder, by its name there and its bytes. Renamed or changed, it is another. */
export interface FolderFile {
  file: string;
  identity: string;
}

const keyOf = (book: number): string => `left-out:${book}`;

/** The files that the human has said are none of the book's images. They stay where they lie. */
export function leftOut(research: Research, book: number): FolderFile[] {
  return (research.meta(keyOf(book)) as FolderFile[] | undefined) ?? [];
}

export function leaveOut(research: Research, book: number, files: readonly FolderFile[]): void {
  if (files.length > 0)
    research.db.transaction(() => research.setMeta(keyOf(book), [...leftOut(research, book), ...files]));
}
