import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { safeName } from '../../research/file-name.ts';
import { formatId } from '../../research/ids.ts';
import { thumbnailPath } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { sidecarPath } from '../../research/sidecar.ts';
import { sha256Of } from './sha256.ts';
import { syncFolder } from './sync-folder.ts';
import type { StagedFile, StagedScan } from './staging.ts';

/** Where the PDF or TIFF that pages came from is kept. Its hash keeps two of one name apart. */
export function originalPath(book: number, name: string, { sha256, extension }: StagedFile): string {
  const stem = safeName(parse(name).name, 60);
  return `media/${formatId('B', book)}/originals/${stem}.${sha256.slice(0, 12)}.${extension}`;
}

/** Moves staged files to their names under `media/`, within one transaction. */
export class MediaFolder {
  readonly #research: Research;
  readonly #folders = new Set<string>();
  readonly #placed: string[] = [];

  constructor(research: Research) {
    this.#research = research;
  }

  #move(from: string, stored: string): void {
    const to = this.#research.path(stored);
    if (!this.#folders.has(dirname(to))) mkdirSync(dirname(to), { recursive: true });
    this.#folders.add(dirname(to));
    const isNew = !existsSync(to);
    renameSync(from, to);
    if (isNew) this.#placed.push(to);
  }

  /** A name is used once. A file without a record gives way only to its own bytes, as after a crash. */
  #isFree(stored: string, sha256: string): boolean {
    if (this.#research.db.get('SELECT 1 FROM images WHERE path = ?', stored)) return false;
    const path = this.#research.path(stored);
    return !existsSync(path) || sha256Of(readFileSync(path)) === sha256;
  }

  #nameFor({ book, number, region }: Pick<Image, 'book' | 'number' | 'region'>, scan: StagedScan): string {
    const part = region === null ? '' : `.region-${region.replaceAll(',', '-')}`;
    const sql = 'SELECT count(*) AS earlier FROM images WHERE book = ? AND number = ? AND region IS ?';
    const earlier = this.#research.db.get<{ earlier: number }>(sql, book, number, region)?.earlier ?? 0;
    for (let version = earlier + 1; ; version++) {
      const stored = `media/${formatId('B', book)}/${number}${part}${version > 1 ? `.v${version}` : ''}.${scan.extension}`;
      if (this.#isFree(stored, scan.sha256)) return stored;
    }
  }

  /** Gives the stored path. */
  placeScan(image: Pick<Image, 'book' | 'number' | 'region'>, scan: StagedScan, sidecar: string): string {
    const stored = this.#nameFor(image, scan);
    this.#move(scan.path, stored);
    this.#move(sidecar, sidecarPath(stored));
    const thumbnail = this.#research.path(thumbnailPath(scan.sha256));
    mkdirSync(dirname(thumbnail), { recursive: true });
    writeFileSync(thumbnail, scan.thumbnail);
    return stored;
  }

  /** Puts a file under a name that can mean no other bytes, unless it is there. */
  placeIfMissing(file: StagedFile, stored: string): void {
    if (!existsSync(this.#research.path(stored))) this.#move(file.path, stored);
  }

  /** Before the records are committed. */
  sync(): void {
    for (const dir of new Set([...this.#folders].flatMap((folder) => [folder, dirname(folder)])))
      syncFolder(dir);
  }

  /** When the records could not be written. Call it while the write lock is still held. */
  undo(): void {
    for (const path of this.#placed) rmSync(path, { force: true });
  }
}
