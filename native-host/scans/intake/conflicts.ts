import { isUnconfirmed, outranks } from '../../../policy/numbered-by.ts';
import { lastImageOf, pastTheEnd } from '../../research/book-count.ts';
import { getBook } from '../../research/books.ts';
import { heldImage, imageId, imagesWithHash, isHumansImage } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import type { Arrival, NumberedScan, WhenTaken } from './arrival.ts';
import { Refusal } from './refusal.ts';

/** The image in force under this number, if it has these very bytes and nobody has changed its file. */
export function alreadyFiled(
  research: Research,
  { book, region = null }: Pick<Arrival, 'book' | 'region'>,
  { number, scan }: NumberedScan,
): Image | undefined {
  const held = heldImage(research, book, number, region);
  return held?.sha256 === scan.sha256 && held.fault !== 'changed' ? held : undefined;
}

function placeOf({ book, region = null }: Pick<Arrival, 'book' | 'region'>, number: string): string {
  return [book, number, region].join(' ');
}

type Place = Pick<Image, 'book' | 'number'>;

/** `twins` hold the same bytes as a scan that is to go to this place. */
export function duplicateIn(
  twins: readonly (Place | undefined)[],
  { book, number }: Place,
): Refusal | undefined {
  const other = twins.find((twin) => twin && (twin.book !== book || twin.number !== number));
  return other && new Refusal('duplicate', { other: imageId(other) });
}

/** `vacated` are the places whose images this very batch replaces. */
function duplicatesIn(
  research: Research,
  arrivals: readonly Arrival[],
  vacated: ReadonlySet<string>,
): Map<Arrival, Refusal> {
  const duplicates = new Map<Arrival, Refusal>();
  const inBatch = new Map<string, Place>();
  for (const arrival of arrivals) {
    const { book } = arrival;
    for (const page of arrival.pages) {
      const { number, scan } = page;
      if (scan.blank) continue;
      // A replaced image does not count: filing it under its right number is how a slip is mended.
      const held = imagesWithHash(research, scan.sha256).filter(
        (image) =>
          image.superseded === null && !vacated.has(placeOf(image, image.number)) && !outranks(page, image),
      );
      const duplicate = duplicateIn([...held, inBatch.get(scan.sha256)], { book, number });
      if (duplicate) duplicates.set(arrival, duplicate);
      else inBatch.set(scan.sha256, { book, number });
    }
  }
  return duplicates;
}

function rivalsIn(arrivals: readonly Arrival[]): Map<Arrival, Refusal> {
  const claims = new Map<string, { arrival: Arrival; page: NumberedScan }[]>();
  for (const arrival of arrivals) {
    for (const page of arrival.pages) {
      const place = placeOf(arrival, page.number);
      claims.set(place, [...(claims.get(place) ?? []), { arrival, page }]);
    }
  }
  const rivals = new Map<Arrival, Refusal>();
  for (const claim of claims.values()) {
    if (new Set(claim.map(({ page }) => page.scan.sha256)).size === 1) continue;
    const files = claim.map(({ arrival }) => arrival.source.file ?? arrival.file).join(', ');
    for (const { arrival, page } of claim)
      rivals.set(arrival, new Refusal('two-files', { number: page.number, files }));
  }
  return rivals;
}

function numberPastTheEnd(research: Research, arrival: Arrival): Refusal | undefined {
  const book = getBook(research, arrival.book);
  const [number] = pastTheEnd(
    book,
    arrival.pages.map((page) => page.number),
  );
  return number === undefined ? undefined : new Refusal('not-in-book', { number, last: lastImageOf(book) });
}

/** Why an unconfirmed picture may not have a number: a confirmed one holds it, or it was set aside from there before. */
export function evidenceAgainst(
  research: Research,
  { book, region = null }: Pick<Arrival, 'book' | 'region'>,
  picture: Pick<Image, 'number' | 'numberedBy' | 'sha256'>,
): Refusal | undefined {
  const { number, sha256 } = picture;
  const held = heldImage(research, book, number, region);
  if (!held) {
    const wasHere = (image: Image): boolean =>
      image.book === book && image.number === number && image.region === region;
    // What the human has withdrawn comes back only on their own word.
    const isKeptOut = ({ mendedBy, fault }: Image): boolean =>
      isUnconfirmed(picture) || (mendedBy === 'human' && !fault && picture.numberedBy !== 'human');
    const isBack = imagesWithHash(research, sha256).filter(wasHere).some(isKeptOut);
    return isBack ? new Refusal('set-aside', { number }) : undefined;
  }
  const stays = held.sha256 !== sha256 && outranks(held, picture) && !held.fault;
  return stays ? new Refusal('number-confirmed', { number }) : undefined;
}

function disprovedNumber(research: Research, arrival: Arrival, whenTaken: WhenTaken): Refusal | undefined {
  return (
    arrival.pages
      // Where nothing is to be replaced, a number that is held is simply taken.
      .filter(
        ({ number }) => whenTaken !== 'refuse' || !heldImage(research, arrival.book, number, arrival.region),
      )
      .map((page) => evidenceAgainst(research, arrival, { ...page, sha256: page.scan.sha256 }))
      .find(Boolean)
  );
}

function replacesHumans(research: Research, arrival: Arrival, whenTaken: WhenTaken): Refusal | undefined {
  if (whenTaken !== 'replace' || arrival.source.by !== 'agent') return undefined;
  const page = arrival.pages.find(({ number, scan }) => {
    const held = heldImage(research, arrival.book, number, arrival.region);
    return held && !held.fault && held.sha256 !== scan.sha256 && isHumansImage(held);
  });
  return page && new Refusal('humans-image', { number: page.number });
}

function takenNumber(research: Research, arrival: Arrival, whenTaken: WhenTaken): Refusal | undefined {
  const blocked = arrival.pages.find((page) => {
    const held = heldImage(research, arrival.book, page.number, arrival.region);
    if (!held || held.fault || held.sha256 === page.scan.sha256 || whenTaken === 'replace') return false;
    // A viewer that failed to draw gives a blank too, so one takes no picture's place unasked.
    if (outranks(page, held)) return page.scan.blank === true;
    // A larger picture that was replaced does not come back for being the sharper.
    const wasReplaced = imagesWithHash(research, page.scan.sha256).some(
      (image) => imageId(image) === imageId(held),
    );
    return (
      whenTaken === 'refuse' || wasReplaced || page.scan.width * page.scan.height <= held.width * held.height
    );
  });
  return blocked && new Refusal('number-taken', { number: blocked.number });
}

/** Which files of a batch cannot be filed, and why. A file goes in with all its pages or with none. */
export function conflictsIn(
  research: Research,
  arrivals: readonly Arrival[],
  whenTaken: WhenTaken,
  singly = false,
): Map<Arrival, Problem> {
  const misnumbered = rivalsIn(arrivals);
  for (const arrival of arrivals) {
    const refusal =
      numberPastTheEnd(research, arrival) ??
      disprovedNumber(research, arrival, whenTaken) ??
      replacesHumans(research, arrival, whenTaken);
    if (refusal) misnumbered.set(arrival, refusal);
  }
  const replacing = whenTaken === 'replace' ? arrivals.filter((arrival) => !misnumbered.has(arrival)) : [];
  const vacated = replacing.flatMap((arrival) => arrival.pages.map(({ number }) => placeOf(arrival, number)));
  const duplicates = duplicatesIn(research, arrivals, new Set(vacated));
  const [culprit] = singly ? [] : duplicates.keys();
  const withIt = culprit && new Refusal('batch-refused', { file: culprit.source.file ?? culprit.file });
  return new Map(
    arrivals.flatMap((arrival) => {
      const refusal =
        duplicates.get(arrival) ??
        withIt ??
        misnumbered.get(arrival) ??
        takenNumber(research, arrival, whenTaken);
      return refusal ? [[arrival, refusal.of(arrival.file)] as const] : [];
    }),
  );
}
