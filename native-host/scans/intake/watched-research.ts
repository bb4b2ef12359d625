import { statSync } from 'node:fs';
import { join } from 'node:path';
import { lastImageOf } from '../../research/book-count.ts';
import { listBooks } from '../../research/books.ts';
import { expectedDownloads } from '../../research/expected-downloads.ts';
import { RESEARCH_FILE } from '../../research/research.ts';
import { inResearch } from '../../research/visits.ts';
import type { Research } from '../../research/research.ts';
import { inboxFolders, listWaits } from '../../research/waits.ts';
import type { Machine } from '../../store/machine.ts';
import { candidatesFor } from './downloads.ts';
import { filesIn, settlesIn } from './folder.ts';
import { stampOf } from './reading.ts';
import type { FoundFile } from './reading.ts';

/** Until then a download is left to the agent who saved it, and who wants to be told that it is in. */
const LEFT_TO_AGENT_MS = 30_000;

interface Expectation {
  folders: string[];
  downloads: ReturnType<typeof expectedDownloads>;
  /** Changes when the same files might be judged differently. */
  asked: string;
  hasProblems: boolean;
  heldBack: boolean;
}

function expectationOf(research: Research): Expectation {
  const waits = listWaits(research);
  const newestImage = research.db.get<{ id: number | null }>('SELECT max(id) AS id FROM images')?.id;
  return {
    folders: inboxFolders(research).map(({ folder }) => research.path(folder)),
    downloads: expectedDownloads(research),
    asked: JSON.stringify([
      newestImage,
      listBooks(research).map(lastImageOf),
      waits.map(({ id, numbers }) => [id, numbers.length]),
    ]),
    hasProblems: waits.some((wait) => wait.problems.length > 0),
    heldBack: waits.some((wait) => wait.heldBack),
  };
}

function orNone(list: () => FoundFile[]): FoundFile[] {
  try {
    return list();
  } catch {
    return [];
  }
}

/** What the watcher keeps of a research. It holds nothing open, so the folder can be moved at any time. */
export class WatchedResearch {
  readonly dir: string;
  readonly #machine: Machine;
  #stamp = '';
  #expectation: Expectation | undefined;

  constructor(machine: Machine, dir: string) {
    this.#machine = machine;
    this.dir = dir;
  }

  /** Reads the research again if it has changed, and says whether it has. One that did not open is tried again on `retry`. */
  async refresh(retry: boolean): Promise<boolean> {
    let stamp = '';
    try {
      stamp = stampOf(statSync(join(this.dir, RESEARCH_FILE)));
    } catch {
      // It has been moved or deleted, or its disk is away.
    }
    const changed = stamp !== this.#stamp;
    if (!changed && (this.#expectation || !retry || stamp === '')) return false;
    this.#stamp = stamp;
    this.#expectation = await inResearch(this.#machine, this.dir, expectationOf).catch(() => undefined);
    return changed || this.#expectation !== undefined;
  }

  /** Stands for all that an intake would go by just now. Undefined where it would have nothing to do. */
  signature(): string | undefined {
    if (!this.#expectation) return undefined;
    const { folders, downloads, asked, hasProblems, heldBack } = this.#expectation;
    const now = this.#machine.wall();
    const due = downloads.filter(({ started }) => heldBack || now - started > LEFT_TO_AGENT_MS);
    const files = [
      ...folders.flatMap((folder) => orNone(() => filesIn(folder))),
      ...due.flatMap((download) => orNone(() => candidatesFor({ machine: this.#machine }, download))),
    ];
    const settled = files.filter((file) => settlesIn(file.stats, now) === 0);
    if (settled.length === 0 && due.length === 0 && !hasProblems) return undefined;
    const stamps = settled.map((file) => `${file.path} ${stampOf(file.stats)}`);
    return JSON.stringify([asked, due.length, settled.length === files.length, stamps]);
  }
}
