import { resolve } from 'node:path';
import type { Detail } from '../../policy/detail.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { checkFolder } from '../given-folder.ts';
import type { Scene } from '../guard/scene.ts';
import { fileImage } from '../intake/filing.ts';
import { Refusal } from '../intake/refusal.ts';
import { withBlanksFilled } from '../research/blanks.ts';
import type { Sought } from '../research/blanks.ts';
import { getBook } from '../research/books.ts';
import type { Book } from '../research/books.ts';
import { formatId, parseId } from '../research/ids.ts';
import { formatRegion } from '../research/images.ts';
import { typedAddress, typedInteger, typedNumber, wholeAddress } from '../research/input.ts';
import type { Research } from '../research/research.ts';
import { getUnfinishedTask, onlyBookOf } from '../research/tasks.ts';
import { waitAlsoFor, waitOf } from '../research/waits.ts';
import { bookName, viewerAddress } from './book.ts';
import type { Listener } from './browser.ts';
import { saveToDownloads } from './downloads-route.ts';
import { saveToFolder } from './folder-route.ts';
import type { Saved } from './saved.ts';
import { takeImage } from './take.ts';
import { typedRegion } from './typed-region.ts';

/** What was typed for one save. */
interface SaveRequest {
  image: string;
  at?: string | undefined;
  region?: string | undefined;
  detail?: Detail | undefined;
}

interface TaskSaveRequest extends SaveRequest {
  task: string;
  recordset?: string | undefined;
  via?: 'host' | 'downloads' | undefined;
  replace?: boolean | undefined;
}

type OnProgress = Listener['progress'];

function bookFor(research: Research, task: number, typed: string | undefined): Book {
  const id =
    typed === undefined ? (waitOf(research, task)?.book ?? onlyBookOf(research, task)) : parseId('B', typed);
  if (id !== undefined) return getBook(research, id);
  const hint = 'Give it with --recordset; see: strom recordset list';
  throw usageError(`${formatId('T', task)} does not say which book the image belongs to.`, hint);
}

function asSaveRefusal(error: unknown, sought: Sought): unknown {
  if (error instanceof Refusal && error.code === 'duplicate')
    return refuse.sameImage(String(error.values.other));
  if (!(error instanceof StromError)) return error;
  return new StromError(error.code, error.message, withBlanksFilled(error.hint, sought));
}

/** Saves one image of a task's book from the agent's browser. Nothing changes until the browser has begun. */
export async function saveForTask(
  scene: Scene,
  research: Research,
  typed: TaskSaveRequest,
  progress?: OnProgress,
): Promise<Saved> {
  const { via = 'host', detail } = typed;
  const number = typedNumber(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  if (via === 'downloads' && (region ?? typed.replace))
    throw usageError('--region and --replace do not go through Downloads.', 'Leave out --via downloads.');
  const task = getUnfinishedTask(research, parseId('T', typed.task)).id;
  const book = bookFor(research, task, typed.recordset);
  const recordset = formatId('B', book.id);
  const wish = {
    address: typed.at === undefined ? viewerAddress(research, book) : typedAddress(typed.at),
    turn: typed.at === undefined,
    book: bookName(research, book),
    offset: book.offset,
    offsetCommand: `strom recordset set ${recordset} --offset=`,
    ...{ number, region, detail },
  };
  const started = (): void => {
    if (!region) waitAlsoFor(research, task, book.id, number);
  };

  return takeImage(scene, wish, { started, progress }, async (taken, link) => {
    const { bytes, source, original } = taken;
    const about = {
      recordset,
      image: number,
      region: region ? formatRegion(region) : null,
      original,
      source,
      via,
    };
    if (via === 'downloads')
      return {
        ...(await saveToDownloads(research, link, taken, { task, book: book.id, number })),
        ...about,
        woken: [],
      };
    const arrival = { bytes, book: book.id, number, region: about.region, source };
    const { image, woken } = await fileImage(research, arrival, typed.replace ? 'replace' : 'sharper');
    const { sha256, width, height } = image;
    return {
      path: research.path(image.path),
      sha256,
      width,
      height,
      ...about,
      woken: woken.map((id) => formatId('T', id)),
    };
  }).catch((error: unknown) => {
    throw asSaveRefusal(error, {
      task,
      book: book.id,
      numbers: [number],
      address: wholeAddress(wish.address),
    });
  });
}

/** Saves one image as `DIR/N.jpg`, with no task and no record. */
export async function saveIntoFolder(
  scene: Scene,
  typed: SaveRequest & { to: string; offset?: string | undefined },
  progress?: OnProgress,
): Promise<Saved> {
  const number = typedNumber(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  if (typed.at === undefined)
    throw usageError('--to needs the address of the image.', 'Give --at <address>.');
  const wish = {
    address: typedAddress(typed.at),
    turn: false,
    offset: typedInteger(typed.offset ?? '0', '--offset', -100_000, 100_000),
    offsetCommand: 'add --offset=',
    ...{ number, region, detail: typed.detail },
  };
  const dir = resolve(typed.to);
  checkFolder(dir);

  return takeImage(scene, wish, { progress }, async ({ bytes, source, original }) => {
    const part = region ? formatRegion(region) : null;
    const file = await saveToFolder(dir, part === null ? number : `${number} region ${part}`, bytes);
    return {
      ...file,
      recordset: null,
      image: number,
      region: part,
      original,
      source,
      via: 'host',
      woken: [],
    };
  });
}
