import { step, tell } from '../../../policy/advice.ts';
import { isSmaller } from '../../../policy/detail.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { outranks } from '../../../policy/numbered-by.ts';
import type { NumberedBy } from '../../../policy/numbered-by.ts';
import { failureOf, failureText, StromError } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import { siteStateOf } from '../../admission/judge.ts';
import { profileAt } from '../../admission/knowledge.ts';
import { newGroup } from '../../admission/logged-get.ts';
import { emptyFiling, fileImage } from '../intake/filing.ts';
import type { Filing } from '../intake/filing.ts';
import { Refusal } from '../intake/refusal.ts';
import { sizeOfImage } from '../intake/verify.ts';
import { withBlanksFilled } from '../../research/blanks.ts';
import { checkImages } from '../../research/book-limits.ts';
import { addressesOf } from '../../research/books.ts';
import { checkFiles } from '../../research/file-check.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage, heldNumbers, unconfirmedNumbers } from '../../research/images.ts';
import type { ImageSource } from '../../research/image-source.ts';
import { typedAddress } from '../../research/input.ts';
import { untilStopped } from '../../research/until-stopped.ts';
import { waitAlsoFor } from '../../research/waits.ts';
import type { Research } from '../../research/research.ts';
import type { Caller } from '../../research/caller.ts';
import { Denial, stopIfCancelled } from '../../net/failures.ts';
import type { Pool } from '../../net/http-client.ts';
import { imageGetter } from './image-getter.ts';
import type { ImageAnswer } from './image-getter.ts';
import type { Order } from './order.ts';
import { readSource } from './source.ts';

/** Failures of one image, after which the next may still come. Any other ends the run. */
const OF_ONE_IMAGE = ['http-status', 'unreachable', 'too-large', 'too-many-redirects', 'bad-source'];
/** So many in a row show a wrong address or a site in trouble, which is then asked no more. */
const FAILURES_IN_A_ROW = 3;

export interface Downloaded extends Filing {
  missing: string[];
  /** Why some are missing. */
  failure: Failure | undefined;
}

async function shortfallOf({
  bytes,
  stated,
}: ImageAnswer): Promise<Pick<ImageSource, 'shrunk' | 'fullSize'>> {
  // What is no image is refused when it is filed, with the reason.
  const size = stated && (await sizeOfImage(bytes).catch(() => undefined));
  return size && isSmaller(size, stated) ? { shrunk: true, fullSize: stated } : {};
}

async function file(
  research: Research,
  { book }: Order,
  numbered: { number: string; numberedBy: NumberedBy },
  answer: ImageAnswer,
): ReturnType<typeof fileImage> {
  const { bytes, url } = answer;
  const source: ImageSource = {
    way: 'download',
    time: research.time(),
    url: book.url ?? url,
    imageUrl: url,
    ...(await shortfallOf(answer)),
  };
  try {
    const filed = await fileImage(research, { book: book.id, ...numbered, bytes, source }, 'refuse');
    answer.drop();
    return filed;
  } catch (error) {
    // After a full disk or a locked database the answer is still good, and stays for the next run.
    if (error instanceof Refusal) answer.drop();
    throw error;
  }
}

async function getAll(caller: Caller, order: Order, from: string, filing: Filing): Promise<void> {
  const research = caller.research();
  const { book, numbers } = order;
  checkFiles(research, { book: book.id, numbers });
  const held = heldNumbers(research, book.id);
  for (const number of unconfirmedNumbers(research, book.id)) held.delete(number);
  const source = numbers.every((number) => held.has(number))
    ? undefined
    : await readSource(caller, from, book, numbers);
  // The images may lie elsewhere than the book's record says.
  const urls = [...(source?.targets.values() ?? [])].map(({ url }) => url);
  checkImages(research, book.id, numbers, { urls, listed: source?.listed });
  const getImage = imageGetter(caller);
  let failures = 0;
  for (const [index, number] of numbers.entries()) {
    const earlier = heldImage(research, book.id, number);
    const target = source?.targets.get(number);
    const stands = earlier && !earlier.fault && !(source && outranks(source, earlier));
    if (stands) filing.taken.push(earlier);
    if (stands || !source || !target) continue;
    stopIfCancelled(caller.signal);
    caller.progress(`Downloading image ${number} (${index + 1} of ${numbers.length})`);
    try {
      const answer = await getImage(target);
      // The answer is kept, so the next run files it with no request.
      if (caller.stopsAtOnce) stopIfCancelled(caller.signal);
      const { image, displaced, woken } = await file(
        research,
        order,
        { number, numberedBy: source.numberedBy },
        answer,
      );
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
      filing.refused.push({
        file: `${formatId('B', book.id)}:${number}`,
        code: error.code,
        reason: failureText(error),
        values: {},
      });
      if (!(error instanceof Refusal || OF_ONE_IMAGE.includes(error.code))) throw error;
      if (++failures === FAILURES_IN_A_ROW) break;
    }
  }
  source?.finish?.();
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
export async function downloadImages(caller: Caller, order: Order, from: string): Promise<Downloaded> {
  const filing = emptyFiling();
  let failure: Failure | undefined;
  const pool: Pool = new Map();
  const images = `${formatId('B', order.book.id)}:${formatNumbers(order.numbers)}`;
  const partOf = newGroup('download', order.book.url ?? from, images);
  try {
    await untilStopped({ ...caller, pool, partOf }, (downloader) => getAll(downloader, order, from, filing));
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
