import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { formatId } from './ids.ts';
import type { Research } from './research.ts';

interface Named {
  book: number;
  number: string;
  region: string | null;
  sha256: string;
  superseded?: string | null;
}

export function bookFolder(book: number): string {
  return `media/${formatId('B', book)}`;
}

export function sidecarPath(imagePath: string): string {
  return `${imagePath}.json`;
}

export function extensionOf(path: string): string {
  return posix.extname(path).slice(1);
}

/** Only the image in force is called by its bare number. Versions after the first are for when that name is taken. */
export function nameOfImage(image: Named, extension: string, version = 1): string {
  const { book, number, region, sha256, superseded } = image;
  const part = region === null ? '' : `.region-${region.replaceAll(',', '-')}`;
  const stem = superseded ? `set-aside/was-${number}${part}.${sha256.slice(0, 8)}` : `${number}${part}`;
  return `${bookFolder(book)}/${stem}${version > 1 ? `.v${version}` : ''}.${extension}`;
}

/** The first of an image's names that `fits`. */
export function firstName(image: Named, extension: string, fits: (stored: string) => boolean): string {
  for (let version = 1; ; version++) {
    const stored = nameOfImage(image, extension, version);
    if (fits(stored)) return stored;
  }
}

/** Whether a record has this name, or is about to be given it. */
export function isNameOnRecord({ db }: Research, stored: string): boolean {
  const sql = 'SELECT 1 FROM images WHERE path = ?1 UNION ALL SELECT 1 FROM untidy WHERE target = ?1';
  return db.get(sql, stored) !== undefined;
}

export function isNameOnDisk(research: Research, stored: string): boolean {
  return [stored, sidecarPath(stored)].some((each) => existsSync(research.path(each)));
}
