import { exceeds, READABLE_LONG_SIDE } from '../../../policy/detail.ts';
import { evidenceOf, isUnconfirmed } from '../../../policy/numbered-by.ts';
import type { Requester } from '../../admission/requester.ts';
import { checkFiles } from '../../research/file-check.ts';
import { holdingOf, isOutdated, recordedRegion } from '../../research/holding.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import { wholeAddress } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { viewerOf } from './book.ts';
import type { Job } from './save-job.ts';
import type { SavedImage } from './saved.ts';
import { defaultDetail } from './take.ts';

function isSharpEnough({ source, width, height }: Image, job: Job, requester: Requester): boolean {
  const { research, book, at, region, detail } = job;
  const bySize = Math.max(width, height) >= READABLE_LONG_SIDE ? 'readable' : 'shown';
  if (source.detail !== undefined) {
    if (source.level === source.levels) return true;
    const wanted = detail ?? defaultDetail(requester, viewerOf(research, book, at).address, region);
    return !exceeds(wanted, source.detail) || !exceeds(wanted, bySize);
  }
  // A viewer without tiles has given all that it has. Of another source, only the size is known.
  const fromThere = source.way === 'browser' && (!at || wholeAddress(at) === source.url);
  return detail === undefined || fromThere || !exceeds(detail, bySize);
}

/** By number, the filed images that make a save needless: sharp enough, and their files as they were filed. */
export function filedImages(job: Job, requester: Requester): Map<string, Image> {
  const { research, book, range, region, replace } = job;
  checkFiles(research, { book: book.id, numbers: range.numbers });
  const filed = new Map<string, Image>();
  for (const number of replace ? [] : range.numbers) {
    const part = region ? recordedRegion(holdingOf(research, book.id, number), region) : null;
    const image = part === undefined ? undefined : heldImage(research, book.id, number, part);
    if (
      image &&
      !(region && isOutdated(research, image)) &&
      isSharpEnough(image, job, requester) &&
      !image.fault
    )
      filed.set(number, image);
  }
  return filed;
}

/** Whether this save leads to another page than an unconfirmed image came from, which may settle its number. */
export function mayBeSettled(image: Image, { at, book }: Job): boolean {
  const address = at ? wholeAddress(at) : image.source.way === 'browser' ? book.url : null;
  return isUnconfirmed(image) && address !== null && address !== image.source.url;
}

export function asSaved(research: Research, image: Image): SavedImage {
  const { sha256, width, height, region, source } = image;
  return {
    ...{ path: research.path(image.path), sha256, width, height },
    ...{ recordset: formatId('B', image.book), image: image.number, region },
    ...evidenceOf(image),
    original:
      (region === null ? holdingOf(research, image.book, image.number).original : source.fullSize) ?? null,
    source,
    via: 'host',
    woken: [],
    displaced: [],
    alreadyFiled: true,
  };
}
