import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Size } from '../../../policy/detail.ts';
import { checkFolder } from '../../platform/given-folder.ts';
import type { Research } from '../../research/research.ts';
import { isRunning } from '../../store/hosts.ts';
import { kindOf } from './file-kind.ts';
import { scansIn } from './pages.ts';
import { sha256Of } from './sha256.ts';
import type { Scan } from './verify.ts';

/** A file that is safely on the research's disk, and needs only a rename to be filed. */
export interface StagedFile {
  path: string;
  sha256: string;
  extension: string;
}

export interface StagedScan extends StagedFile, Size {
  thumbnail: Buffer;
  /** Its place among the pages of a PDF or TIFF, from 1. */
  page?: number;
  /** It shows nothing, so another leaf may have the same bytes. */
  blank?: true;
  /** A page of typeset text in a PDF, such as a cover sheet, and no scan. */
  typeset?: true;
}

export interface StagedPages {
  pages: StagedScan[];
  /** The PDF or TIFF that the pages were taken from. */
  original?: StagedFile;
}

/** Picks, from 1, the pages that are needed of a file with `count` of them. Default: all. */
export type PagePicker = (count: number) => readonly number[] | undefined;

const INCOMING = 'media/.incoming';

/** Removes the working copies of processes that have died. */
export function clearAbandoned(research: Research): void {
  const incoming = research.path(INCOMING);
  for (const name of existsSync(incoming) ? readdirSync(incoming) : []) {
    const pid = /^(\d+)-/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(join(incoming, name), { recursive: true, force: true });
  }
}

/** A new folder for this process's working copies. */
export function incomingFolder(research: Research): string {
  checkFolder(research.path(INCOMING));
  clearAbandoned(research);
  const dir = research.path(`${INCOMING}/${process.pid}-${randomUUID()}`);
  mkdirSync(dir, { recursive: true });
  return dir;
}

/** Holds only copies, so losing it loses nothing. */
export class Stage {
  readonly #research: Research;
  #dir: string | undefined;
  #files = 0;

  constructor(research: Research) {
    this.#research = research;
  }

  async write(content: Buffer | string): Promise<string> {
    const path = join((this.#dir ??= incomingFolder(this.#research)), String(++this.#files));
    await writeFile(path, content, { flag: 'wx', flush: true });
    return path;
  }

  async scan({ bytes, ...scan }: Scan): Promise<StagedScan> {
    const written = this.write(bytes);
    return { ...scan, sha256: sha256Of(bytes), path: await written };
  }

  /** Verifies and stages every page of a file. Throws a `Refusal` if any is not sound. */
  async pages(bytes: Buffer): Promise<StagedPages> {
    const pages: StagedScan[] = [];
    for await (const scan of scansIn(bytes)) {
      pages.push(await this.scan(scan));
      if (scan.bytes === bytes) return { pages };
    }
    return {
      pages,
      original: { path: await this.write(bytes), sha256: sha256Of(bytes), extension: kindOf(bytes) },
    };
  }

  clear(): void {
    if (this.#dir !== undefined) rmSync(this.#dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function withStage<T>(research: Research, work: (stage: Stage) => Promise<T>): Promise<T> {
  const stage = new Stage(research);
  try {
    return await work(stage);
  } finally {
    stage.clear();
  }
}
