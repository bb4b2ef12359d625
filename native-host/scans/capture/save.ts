import { failureOf, StromError } from '../../../protocol/errors.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import type { BrowserLink } from '../../net/browser-link.ts';
import { Refusal } from '../intake/refusal.ts';
import { withBlanksFilled } from '../../research/blanks.ts';
import type { Sought } from '../../research/blanks.ts';
import { checkCount } from '../../research/book-limits.ts';
import { formatId } from '../../research/ids.ts';
import { formatRegion } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import { wholeAddress } from '../../research/input.ts';
import { stopIfCancelled } from '../../net/failures.ts';
import { bookName, viewerAddress } from './book.ts';
import type { Viewer } from './book.ts';
import type { Caller } from '../../research/caller.ts';
import { saveToDownloads } from './downloads-route.ts';
import { asSaved, filedImage } from './filed.ts';
import { saveToResearch } from './research-route.ts';
import { jobOf } from './save-job.ts';
import type { Job, TaskSaveRequest } from './save-job.ts';
import type { Saved, SavedFile } from './saved.ts';
import { saveInTurn } from './series.ts';
import type { Series } from './series.ts';
import { takeImage, usualDetail } from './take.ts';
import type { Taken } from './take.ts';
import { isLasting, waitForImages } from './task-wait.ts';
import { withView } from './view.ts';
import { checkNotWholeBook } from './whole-book.ts';

async function filedImages(job: Job): Promise<Map<string, Image>> {
  const { requester, research, book, at, region, detail } = job;
  const filed = new Map<string, Image>();
  for (const number of job.replace ? [] : job.range.numbers) {
    const image = await filedImage(research, {
      ...{ book: book.id, number, detail, region: region ? formatRegion(region) : null },
      at: at && wholeAddress(at),
      usual: () => usualDetail(requester, at ?? viewerAddress(research, book), region),
    });
    if (image) filed.set(number, image);
  }
  return filed;
}

function asSaveRefusal(error: unknown, sought: Sought): unknown {
  if (error instanceof Refusal && error.code === 'duplicate')
    return refuse.sameImage(String(error.values.other));
  if (!(error instanceof StromError)) return error;
  // What is left to the human is the whole rest of a range.
  const hint = error.hint.replace('<book>:<number>', '<book>:<numbers>');
  return new StromError(error.code, error.message, withBlanksFilled(hint, sought));
}

/** Sends an image on its route. The task waits for it only once it is too late to cancel. */
async function keep(
  { research, task, book, range, region, via, replace }: Job,
  { number, rest }: { number: string; rest: string[] },
  { taken, link }: { taken: Taken; link: BrowserLink },
  { signal }: Caller,
): Promise<SavedFile & { woken: string[] }> {
  if (via === 'downloads') {
    const sent = (): void => waitForImages(research, task, book.id, [number]);
    return {
      ...(await saveToDownloads(research, link, taken, { task, book: book.id, number }, sent)),
      woken: [],
    };
  }
  const place = { book: book.id, number, region: region ? formatRegion(region) : null, replace };
  return saveToResearch(research, taken, place, () => {
    stopIfCancelled(signal);
    // Filing ends this wait at once, and so notes on the task which images have come for it.
    if (!region && rest.length === 1) waitForImages(research, task, book.id, range.numbers);
  });
}

/** Saves one image from the browser. `rest` is it, and those that are to follow. */
async function takeOne(
  job: Job,
  viewer: Viewer,
  number: string,
  rest: string[],
  caller: Caller,
): Promise<Saved> {
  const { requester, research, task, book, region, detail, via } = job;
  const recordset = formatId('B', book.id);
  const wish = {
    ...{ ...viewer, number, region, detail, offset: book.offset },
    turn: job.range.isRange || job.at === undefined,
    offsetCommand: `strom recordset set ${recordset} --offset=`,
  };
  const browser = { started: false };
  try {
    // The first progress means that the browser has taken the order. Until then nothing may be changed.
    const progress = (line: string): void => {
      browser.started = true;
      caller.progress(line);
    };
    const { taken, file } = await takeImage(
      requester,
      wish,
      { ...caller, progress },
      async (taken, link) => ({
        taken,
        file: await keep(job, { number, rest }, { taken, link }, caller),
      }),
    );
    const { bytes, source, original } = taken;
    const about = {
      recordset,
      image: number,
      region: region ? formatRegion(region) : null,
      original,
      source,
      via,
    };
    return await withView({ ...file, ...about, alreadyFiled: false }, research.path('views'), bytes);
  } catch (error) {
    if (browser.started && !region && isLasting(failureOf(error).code))
      waitForImages(research, task, book.id, rest);
    throw asSaveRefusal(error, { task, book: book.id, numbers: rest, address: wholeAddress(viewer.address) });
  }
}

/** Saves images of a task's book from the agent's browser. Those that are filed already need no browser. */
export async function saveForTask(caller: Caller, typed: TaskSaveRequest): Promise<Series> {
  const requester = caller.requester();
  const research = caller.research();
  const job = jobOf(requester, research, typed);
  const { task, book, range } = job;
  const filed = await filedImages(job);
  const wanted = range.numbers.filter((number) => !filed.has(number));
  if (range.isRange) checkCount(book, wanted);

  /** Found once, since a book without an address would otherwise get a new one with each image. */
  let viewer: Viewer | undefined;
  async function findViewer(): Promise<Viewer> {
    const found = { address: job.at ?? viewerAddress(research, book), book: bookName(research, book) };
    if (range.isRange)
      await checkNotWholeBook(requester, research, { book, viewer: found }, wanted, caller).catch(
        (error: unknown) => {
          throw asSaveRefusal(error, {
            task,
            book: book.id,
            numbers: wanted,
            address: wholeAddress(found.address),
          });
        },
      );
    return found;
  }

  return saveInTurn(range, caller, {
    filed(number) {
      const image = filed.get(number);
      return image && withView(asSaved(research, image), research.path('views'));
    },
    take: async (number, each) =>
      takeOne(job, (viewer ??= await findViewer()), number, wanted.slice(wanted.indexOf(number)), each),
  });
}
