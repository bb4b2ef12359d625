import { basename } from 'node:path';
import { numberInName } from '../../../policy/scan-name.ts';
import { failureOf, systemCode } from '../../../protocol/errors.ts';
import { fileTrouble } from '../../../protocol/file-trouble.ts';
import type { Research } from '../../research/research.ts';
import { inboxFolders, noteProblems } from '../../research/waits.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import { takeDownloads } from './downloads.ts';
import type { HeldBack } from './downloads.ts';
import { emptyFiling, fileArrivals, mergeFilings } from './filing.ts';
import type { Filing } from './filing.ts';
import { filesIn, SETTLE_MS, settlesIn } from './folder.ts';
import { arrivalsOf, numberInbox } from './numbering.ts';
import { readFiles, removeAllFiled, stampOf } from './reading.ts';
import type { FoundFile, OnProgress } from './reading.ts';
import { Refusal, unreadable } from './refusal.ts';
import { clearAbandoned, withStage } from './staging.ts';

export interface Intake extends Filing {
  /** Files that are still being written. The next intake looks at them again. */
  pending: string[];
  heldBack: HeldBack[];
}

type FolderIntake = Filing & Pick<Intake, 'pending'>;

/** The wait tells the human why files stay in its folder. */
function noteOnWaits(research: Research, book: number, problems: Problem[]): void {
  noteProblems(
    research,
    book,
    problems.map((problem) => ({ ...problem, file: basename(problem.file) })),
  );
}

async function takeFolder(
  research: Research,
  book: number,
  dir: string,
  onProgress?: OnProgress,
): Promise<FolderIntake> {
  const files = filesIn(dir);
  const now = research.machine.wall();
  const fresh = new Set(files.filter((file) => settlesIn(file.stats, now) > 0));
  // A second file for a number may be on its way, and then neither is to be taken.
  const coming = new Set([...fresh].map((file) => numberInName(file.name) ?? ''));
  const ready = files.filter((file) => !fresh.has(file) && !coming.has(numberInName(file.name) ?? ''));

  return withStage(research, async (stage) => {
    const reading = await readFiles(stage, ready, onProgress);
    const isChanging = (file: { refusal: Refusal }): boolean => file.refusal.code === 'changing';
    const readyNow = new Set(ready);
    const pending = [...files.filter((file) => !readyNow.has(file)), ...reading.unsound.filter(isChanging)];
    const stamps = (found: FoundFile[]): string => found.map((file) => stampOf(file.stats)).join();
    const moreComing = pending.length > 0 || stamps(filesIn(dir)) !== stamps(files);
    // In one transaction, so that another intake cannot file between what is held and what is missing.
    const numbering = research.db.transaction(() => numberInbox(research, book, reading, moreComing));

    const arrivals = arrivalsOf(numbering, book, { way: 'inbox', time: research.time() });
    const filing = await fileArrivals(research, stage, arrivals, 'refuse');
    const staying = new Set(filing.refused.map((problem) => problem.file));
    removeAllFiled(reading, new Set(arrivals.map(({ file }) => file).filter((file) => !staying.has(file))));

    const unsound = reading.unsound
      .filter((file) => !isChanging(file))
      .map((file) => file.refusal.of(file.path));
    const problems = [...unsound, ...numbering.refused, ...filing.refused];
    noteOnWaits(research, book, problems);
    return { ...filing, refused: problems, pending: pending.map((file) => file.path) };
  });
}

/** A folder that cannot be read, or does not fit on the disk, keeps no other from being taken. */
function asRefusedFolder(research: Research, book: number, dir: string, error: unknown): FolderIntake {
  const isFull = failureOf(error).code === 'disk-full';
  if (!isFull && !fileTrouble(systemCode(error))) throw error;
  const refused = isFull
    ? filesIn(dir).map((file) => new Refusal('disk-full').of(file.path))
    : [unreadable(error).of(dir)];
  noteOnWaits(research, book, refused);
  return { ...emptyFiling(), refused, pending: [] };
}

/**
 * Files what lies in the folders of the research's waits, and what the browser has saved for it in
 * Downloads. If `waitsForFresh`, it first gives files that have only just come the time to settle.
 */
export async function takeInbox(
  research: Research,
  { waitsForFresh = true, onProgress }: { waitsForFresh?: boolean; onProgress?: OnProgress } = {},
): Promise<Intake> {
  const { machine } = research;
  clearAbandoned(research);
  const folders = inboxFolders(research).map(({ book, folder }) => ({ book, dir: research.path(folder) }));
  const { heldBack, ...downloaded } = await takeDownloads(research, waitsForFresh);
  const latest = machine.wall() + SETTLE_MS;

  const intakes: FolderIntake[] = [];
  for (const { book, dir } of folders) {
    try {
      const left = waitsForFresh
        ? filesIn(dir).reduce((most, file) => Math.max(most, settlesIn(file.stats, machine.wall())), 0)
        : 0;
      if (left > 0) await machine.clock.sleep(Math.max(0, Math.min(left, latest - machine.wall())) + 20);
      intakes.push(await takeFolder(research, book, dir, onProgress));
    } catch (error) {
      intakes.push(asRefusedFolder(research, book, dir, error));
    }
  }
  return {
    ...mergeFilings([downloaded, ...intakes]),
    pending: intakes.flatMap((intake) => intake.pending),
    heldBack,
  };
}
