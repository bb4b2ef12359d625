import { existsSync, realpathSync } from 'node:fs';
import { isConfirmed } from '../../../policy/numbered-by.ts';
import { DAY_MS } from '../../../policy/pace.ts';
import { stemOf } from '../../../policy/scan-name.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import { confirmImage } from '../../research/confirmation.ts';
import {
  expectedDownloads,
  forgetDownload,
  noteDownloadHeldBack,
} from '../../research/expected-downloads.ts';
import type { Download } from '../../research/expected-downloads.ts';
import { heldImage } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { waitOf } from '../../research/waits.ts';
import { downloadsFolder } from '../../store/downloads-folder.ts';
import { emptyFiling, fileImage } from './filing.ts';
import type { Filing } from './filing.ts';
import { filesIn } from './folder.ts';
import { readUnchanged, removeFiled } from './reading.ts';
import type { FoundFile } from './reading.ts';
import { Refusal, unreadable } from './refusal.ts';
import { sha256Of } from './sha256.ts';

/** A download that has not come after this long is held back by the browser. */
export const HELD_BACK_MS = 5000;
const LOOK_AGAIN_MS = 200;

export interface HeldBack extends Pick<Download, 'task' | 'book' | 'number'> {
  site: string;
}

/** The files in Downloads that bear this download's name, with or without the browser's ` (1)`. */
export function candidatesFor({ machine }: Pick<Research, 'machine'>, download: Download): FoundFile[] {
  const dir = downloadsFolder(machine);
  const stem = stemOf(download.name);
  return existsSync(dir)
    ? filesIn(realpathSync(dir), (name) => name.startsWith(stem) && stemOf(name) === stem)
    : [];
}

/** Only the hash tells: another research has a T0001 too, and a file may be half written. */
export async function findDownload(
  research: Research,
  download: Download,
): Promise<{ file: FoundFile; bytes: Buffer } | undefined> {
  for (const file of candidatesFor(research, download)) {
    const bytes = await readUnchanged(file).catch(() => undefined);
    if (bytes && sha256Of(bytes) === download.sha256) return { file, bytes };
  }
  return undefined;
}

/** macOS may keep a program out of Downloads, which must not stop the intake of the research's own folders. */
function troubleListing(research: Research, download: Download): Problem | undefined {
  try {
    candidatesFor(research, download);
    return undefined;
  } catch (error) {
    return unreadable(error).of(downloadsFolder(research.machine));
  }
}

/** Files the downloads that have come. With `waitsForFresh`, those that have only just started are given time. */
export async function takeDownloads(
  research: Research,
  waitsForFresh: boolean,
): Promise<Filing & { heldBack: HeldBack[] }> {
  const { machine } = research;
  const outcome: Filing & { heldBack: HeldBack[] } = { ...emptyFiling(), heldBack: [] };
  const expected = expectedDownloads(research);
  const closed = expected[0] && troubleListing(research, expected[0]);
  if (closed) return { ...outcome, refused: [closed] };
  for (const download of expected) {
    const { task, book, number, numberedBy, sha256, source, started } = download;
    const isDue = (): boolean => Math.abs(machine.wall() - started) >= HELD_BACK_MS;
    const isIn = (): boolean => heldImage(research, book, number)?.sha256 === sha256;
    let found = await findDownload(research, download);
    while (!found && waitsForFresh && !isDue() && !isIn()) {
      await machine.clock.sleep(LOOK_AGAIN_MS);
      found = await findDownload(research, download);
    }

    if (found) {
      try {
        const { image, displaced, woken } = await fileImage(
          research,
          { bytes: found.bytes, book, number, numberedBy, source },
          'sharper',
        );
        outcome.taken.push(image);
        outcome.displaced.push(...displaced);
        outcome.woken.push(...woken);
        removeFiled(found.file);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        outcome.refused.push(error.of(found.file.path));
      }
      forgetDownload(research, download);
      continue;
    }
    const held = heldImage(research, book, number);
    const wait = waitOf(research, task);
    if (held?.sha256 === sha256) {
      // Another intake took it a moment ago, or it was in before and needed no download.
      const confirms = isConfirmed(download) && !isConfirmed(held);
      outcome.taken.push(confirms ? confirmImage(research, held, numberedBy) : held);
      forgetDownload(research, download);
    } else if (!wait && machine.wall() - started > DAY_MS) {
      forgetDownload(research, download);
    } else if (!held && wait && isDue()) {
      outcome.heldBack.push({ task, book, number, site: noteDownloadHeldBack(research, download) });
    }
  }
  return outcome;
}
