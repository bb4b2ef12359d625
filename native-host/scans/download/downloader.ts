import { step, tell } from '../../../policy/advice.ts';
import { isSmaller } from '../../../policy/detail.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { outranks } from '../../../policy/numbered-by.ts';
import { failureOf, failureText, StromError } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import { siteStateOf } from '../../admission/judge.ts';
import { profileAt } from '../../admission/knowledge.ts';
import { newGroup } from '../../admission/logged-get.ts';
import { emptyFiling, fileImage } from '../intake/filing.ts';
import type { Filing } from '../intake/filing.ts';
import { Refusal } from '../intake/refusal.ts';
import { withBlanksFilled } from '../../research/blanks.ts';
import { checkImages } from '../../research/book-limits.ts';
import { addressesOf } from '../../research/books.ts';
import { checkFiles } from '../../research/file-check.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage, heldNumbers, imageId, rangeId, unconfirmedNumbers } from '../../research/images.ts';
import type { ImageSource } from '../../research/image-source.ts';
import { typedAddress } from '../../research/input.ts';
import { untilStopped } from '../../research/until-stopped.ts';
import { waitAlsoFor, waitOf } from '../../research/waits.ts';
import type { Caller } from '../../research/caller.ts';
import { Denial, stopIfCancelled } from '../../net/failures.ts';
import type { Pool } from '../../net/http-client.ts';
import { getImage } from './image-getter.ts';
import type { ImageAnswer } from './image-getter.ts';
import type { ListSource } from './image-list.ts';
import { requireDownloader } from './no-downloader.ts';
import type { Order } from './order.ts';
import { Lookout, pictureIn } from './placeholders.ts';
import { readSource } from './source.ts';
import type { Source } from './source.ts';
import type { Target } from './target.ts';

/** Failures of one image, after which the next may still come. Any other ends the run. */
const OF_ONE_IMAGE = [
  'http-status',
  'unreachable',
  'too-large',
  'too-many-redirects',
  'bad-source',
  'placeholder',
];
/** So many in a row show a wrong address or a site in trouble, which is then asked no more. */
const FAILURES_IN_A_ROW = 3;

export interface Downloaded extends Filing {
  missing: string[];
  /** Why some are missing. */
  failure: Failure | undefined;
}

/** One download. */
interface Run {
  caller: Caller;
  order: Order;
  source: Source;
  lookout: Lookout;
}

async function file(
  { caller, order: { book }, source: { numberedBy, isChosen }, lookout }: Run,
  number: string,
  target: Target,
  answer: ImageAnswer,
): ReturnType<typeof fileImage> {
  const research = caller.research();
  const { bytes, url, stated } = answer;
  try {
    const picture = await pictureIn(bytes);
    lookout.checkNew(number, picture, answer, (twin) => outranks({ numberedBy }, twin));
    if (!isChosen) lookout.checkScan(picture, answer, target);
    const source: ImageSource = {
      way: 'download',
      time: research.time(),
      url: book.url ?? url,
      imageUrl: url,
      ...(answer.redirected && { redirected: true }),
      pixelHash: picture.pixelHash,
      ...(stated && isSmaller(picture, stated) && { shrunk: true, fullSize: stated }),
    };
    const filed = await fileImage(research, { book: book.id, number, numberedBy, bytes, source }, 'refuse');
    lookout.noteFiled(filed.image, answer, filed.displaced);
    answer.drop();
    return filed;
  } catch (error) {
    // After a full disk or a locked database the answer is still good, and stays for the next run.
    if (error instanceof Refusal || (error instanceof StromError && error.code === 'placeholder'))
      answer.drop();
    throw error;
  }
}

async function getOne(run: Run, number: string, listed: Target): ReturnType<typeof fileImage> {
  const { caller } = run;
  const target = { ...listed, ...(await listed.locate?.()) };
  const answer = await getImage(caller, target, run.order.book.id);
  // The answer is kept, so the next run files it with no request.
  if (caller.stopsAtOnce) stopIfCancelled(caller.signal);
  return file(run, number, target, answer);
}

function problemWith(
  { task, book }: Order,
  number: string,
  { code, message, hint }: Failure,
): Filing['refused'][number] {
  const reason = failureText({
    message,
    hint: withBlanksFilled(hint, { task, book: book.id, numbers: [number] }),
  });
  return { file: imageId({ book: book.id, number }), code, reason, values: {} };
}

/** Fails if any of these is still to be asked for. To run the same again would never get that far. */
function stopEarly({ caller, order: { task, book } }: Run, rest: readonly string[]): void {
  const held = heldNumbers(caller.research(), book.id);
  const places = rest.flatMap((number) => (held.has(number) ? [] : { book: book.id, number }));
  if (places.length === 0) return;
  const images = rangeId(places);
  throw new StromError(
    'incomplete',
    `${FAILURES_IN_A_ROW} images in a row have failed, so ${images} was not asked for.`,
    tell`Check the addresses. If only those pages are lacking, go on: ${step('media.fetch', { task: formatId('T', task), images })}`,
  );
}

async function getEach(run: Run, filing: Filing): Promise<void> {
  const { caller, order, source } = run;
  const { book, numbers } = order;
  let failures = 0;
  for (const [index, number] of numbers.entries()) {
    const earlier = heldImage(caller.research(), book.id, number);
    const [target, gap] = [source.targets.get(number), source.gaps.get(number)];
    const stands = earlier && !earlier.fault && !(target && outranks(source, earlier));
    if (stands) {
      filing.taken.push(earlier);
      failures = 0;
    } else if (gap !== undefined)
      filing.refused.push(
        problemWith(order, number, {
          code: 'no-image',
          message: gap,
          hint: "See what the archive's viewer shows there.",
        }),
      );
    if (stands || !target) continue;
    stopIfCancelled(caller.signal);
    caller.progress(`Downloading image ${number} (${index + 1} of ${numbers.length})`);
    try {
      const { image, displaced, woken } = await getOne(run, number, target);
      filing.displaced.push(...displaced);
      filing.taken.push(image);
      filing.woken.push(...woken);
      failures = 0;
    } catch (error) {
      if (
        !(error instanceof StromError) ||
        error instanceof Denial ||
        ['interrupted', 'stopped'].includes(error.code)
      )
        throw error;
      filing.refused.push(problemWith(order, number, failureOf(error)));
      if (!(error instanceof Refusal || OF_ONE_IMAGE.includes(error.code))) throw error;
      if (++failures < FAILURES_IN_A_ROW) continue;
      stopEarly(run, numbers.slice(index + 1));
      break;
    }
  }
}

/** What has turned out to be a placeholder leaves the book, and the answer. */
function takeBack({ caller, order, lookout }: Run, filing: Filing): void {
  for (const image of lookout.withdrawRepeated()) {
    filing.taken = filing.taken.filter(({ id }) => id !== image.id);
    filing.woken = filing.woken.filter((task) => !waitOf(caller.research(), task));
    const message =
      'Its picture came again for another number, so it is taken for a placeholder, and withdrawn.';
    const hint = tell`If it is the scan after all: ${step('media.restore', { images: imageId(image) })}`;
    filing.refused.unshift(problemWith(order, image.number, { code: 'placeholder', message, hint }));
  }
}

async function getAll(
  caller: Caller,
  order: Order,
  read: (caller: Caller) => Promise<Source>,
  filing: Filing,
): Promise<void> {
  const research = caller.research();
  const { book, numbers } = order;
  checkFiles(research, { book: book.id, numbers });
  const held = heldNumbers(research, book.id);
  for (const number of unconfirmedNumbers(research, book.id)) held.delete(number);
  if (numbers.every((number) => held.has(number))) {
    filing.taken.push(...numbers.flatMap((number) => heldImage(research, book.id, number) ?? []));
    return;
  }
  const source = await read(caller);
  // The images may lie elsewhere than the book's record says.
  const urls = [...source.targets.values()].map(({ url }) => url);
  requireDownloader(urls);
  checkImages(research, book.id, numbers, { urls, listed: source.listed });
  const run = { caller, order, source, lookout: new Lookout(research, book.id) };
  try {
    await getEach(run, filing);
  } finally {
    takeBack(run, filing);
  }
  source.finish?.(filing.refused.some(({ code }) => code !== 'no-image'));
}

/** The human's permission returns the task. A wait for something else is left as it is. */
function waitForPermission(caller: Caller, { task, book, numbers }: Order, denial: Denial): Failure {
  const requester = caller.requester();
  const research = caller.research();
  const address = typedAddress(denial.verdict.url);
  const { profile, permission } = siteStateOf(requester, address);
  const isOfBook = addressesOf(research, book).some(
    (own) => profileAt(requester, own).permissionSite === profile.permissionSite,
  );
  const url = isOfBook ? null : `${address.origin}/`;
  if (permission ?? !waitAlsoFor(research, task, { book: book.id, numbers, url })) return failureOf(denial);
  return {
    code: denial.code,
    message: `${denial.message} ${formatId('T', task)} now waits for it, or for the images.`,
    hint: tell`Ask the human: ${step('allow.archive', { host: profile.permissionSite, way: 'slow' })}; and go on with other work.`,
  };
}

/** Downloads and files the images that are not yet in. What came before a failure stays filed. */
export async function downloadImages(
  caller: Caller,
  order: Order,
  from: string | undefined,
  byDownloader: ListSource = () => Promise.resolve(undefined),
): Promise<Downloaded> {
  const filing = emptyFiling();
  let failure: Failure | undefined;
  const pool: Pool = new Map();
  const images = `${formatId('B', order.book.id)}:${formatNumbers(order.numbers)}`;
  const partOf = newGroup('download', order.book.url ?? from ?? order.book.imageList ?? '', images);
  const read = (reader: Caller): Promise<Source> => readSource(reader, from, order, byDownloader);
  try {
    await untilStopped({ ...caller, pool, partOf }, (downloader) => getAll(downloader, order, read, filing));
  } catch (error) {
    const lacksPermission = error instanceof Denial && error.code === 'needs-permission';
    failure = lacksPermission ? waitForPermission(caller, order, error) : failureOf(error);
  }
  await Promise.allSettled([...pool.values()].map((dispatcher) => dispatcher.destroy()));
  const held = heldNumbers(caller.research(), order.book.id);
  const missing = order.numbers.filter((number) => !held.has(number));
  if (missing.length > 0) {
    const hint = 'Check the addresses and run it again; images that are in are not asked for twice.';
    failure ??= { code: 'incomplete', message: `Still missing: ${formatNumbers(missing)}.`, hint };
    failure.hint = withBlanksFilled(failure.hint, { ...order, book: order.book.id, numbers: missing });
  }
  return { ...filing, missing, failure };
}
