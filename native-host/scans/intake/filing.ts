import { utimesSync } from 'node:fs';
import { isConfirmed, outranks } from '../../../policy/numbered-by.ts';
import { checkFiles } from '../../research/file-check.ts';
import {
  clearFault,
  heldImage,
  imagesWithHash,
  imageWithId,
  recordImage,
  setAside,
  setNumberedBy,
} from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { rewriteSidecars, sidecarText } from '../../research/sidecar.ts';
import { tidyNames } from '../../research/tidy.ts';
import { returnTasks } from '../../research/waits.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import type { Arrival, NumberedScan, WhenTaken } from './arrival.ts';
import { alreadyFiled, conflictsIn } from './conflicts.ts';
import { mapToEnd } from './map-to-end.ts';
import { Refusal } from './refusal.ts';
import type { RefusalCode } from './refusal.ts';
import { originalPath, MediaFolder } from './media-folder.ts';
import { withStage } from './staging.ts';
import type { Stage } from './staging.ts';
import { asTidied, rolledBack, trialShelf } from './trial.ts';
import type { Shelf } from './trial.ts';
import { verifyImage } from './verify.ts';

export interface Filing {
  /** With those that were in before, byte for byte. */
  taken: Image[];
  /** Unconfirmed images that a confirmed one has proved wrong or replaced. Their files are kept. */
  displaced: Image[];
  refused: Problem[];
  /** The tasks that have returned. */
  woken: number[];
}

export interface FilingManner {
  /** Answers as it would, and changes nothing. */
  dryRun?: boolean | undefined;
  /** The files' numbers do not hang together, so a duplicate keeps no other file out. */
  singly?: boolean | undefined;
}

export function emptyFiling(): Filing {
  return { taken: [], displaced: [], refused: [], woken: [] };
}

interface Prepared {
  arrival: Arrival;
  page: NumberedScan;
  image: Omit<Image, 'id' | 'path' | 'superseded'>;
  sidecar: string;
}

/** Does all the slow writing and reading beforehand, so that the research is locked only for renames. */
async function prepare(
  research: Research,
  stage: Stage,
  arrival: Arrival,
  page: NumberedScan,
): Promise<Prepared> {
  const { book, region = null, original } = arrival;
  const { sha256, width, height } = page.scan;
  const linked = page.url === undefined ? arrival.source : { ...arrival.source, url: page.url };
  const source = original
    ? {
        ...linked,
        page: page.scan.page ?? arrival.pages.indexOf(page) + 1,
        original: originalPath(book, arrival.source.file ?? 'original', original),
      }
    : linked;
  const whole = heldImage(research, book, page.number);
  // The folio was read from a picture that may be another page.
  const folio = whole && (whole.sha256 === sha256 || !outranks(page, whole)) ? whole.folio : null;
  const held = region === null ? whole : heldImage(research, book, page.number, region);
  const { numberedBy } = held?.sha256 === sha256 && isConfirmed(held) ? held : page;
  const image = { book, number: page.number, numberedBy, region, sha256, width, height, source, folio };
  return { arrival, page, image, sidecar: await stage.write(sidecarText(research, image)) };
}

/** The unconfirmed images that this one contradicts: its bytes under another number, and other bytes under its own. */
function contradictedBy(
  research: Research,
  image: Prepared['image'],
  { blank }: NumberedScan['scan'],
): Image[] {
  const { book, number, region, sha256 } = image;
  const twins = (blank ? [] : imagesWithHash(research, sha256)).filter(
    (twin) => twin.book !== book || twin.number !== number,
  );
  const held = heldImage(research, book, number, region);
  return [...twins, ...(held && held.sha256 !== sha256 ? [held] : [])].filter(
    (other) => other.superseded === null && outranks(image, other),
  );
}

function placeAndRecord(
  research: Research,
  media: Shelf,
  prepared: Prepared[],
  whenTaken: WhenTaken,
): Omit<Filing, 'refused'> & { confirmed: Image[] } {
  const displaced: Image[] = [];
  const confirmed: Image[] = [];
  const taken = new Map<number, Image>();
  const arrived = new Map<number, string[]>();
  for (const { arrival, page, image, sidecar } of prepared) {
    const earlier = alreadyFiled(research, arrival, page);
    // Any blank leaf looks like any other, and so proves nothing wrong.
    const contradicted =
      page.scan.blank && whenTaken !== 'replace' ? [] : contradictedBy(research, image, page.scan);
    for (const other of contradicted) setAside(research, other);
    displaced.push(...contradicted);
    if (arrival.original && image.source.original)
      media.placeIfMissing(arrival.original, image.source.original);
    if (earlier) {
      media.placeIfMissing(page.scan, earlier.path);
      const confirms = isConfirmed(page) && !isConfirmed(earlier);
      const record = confirms ? setNumberedBy(research, earlier, page.numberedBy) : earlier;
      if (confirms || earlier.fault) confirmed.push(record);
      taken.set(earlier.id, earlier.fault ? clearFault(research, record) : record);
      if (!earlier.fault) continue;
    } else {
      const filed = recordImage(research, { ...image, path: media.placeScan(image, page.scan, sidecar) });
      taken.set(filed.id, filed);
    }
    if (image.region === null && !arrived.get(image.book)?.push(image.number))
      arrived.set(image.book, [image.number]);
  }
  media.sync();
  const woken = [...arrived].flatMap(([book, numbers]) => returnTasks(research, book, numbers));
  return { taken: [...taken.values()], displaced, woken, confirmed };
}

/** A copy is renamed into place, and so has this date there. */
function keepDates(arrivals: readonly Arrival[]): void {
  for (const { source, original, pages } of arrivals) {
    if (!source.saved) continue;
    const saved = new Date(source.saved);
    for (const { path } of [...pages.map(({ scan }) => scan), ...(original ? [original] : [])])
      utimesSync(path, saved, saved);
  }
}

/**
 * The one way into `media/`. Files and sidecars get their names first, and then the records and the
 * return of tasks are committed together. Only after that may the caller remove a source.
 */
export async function fileArrivals(
  research: Research,
  stage: Stage,
  arrivals: readonly Arrival[],
  whenTaken: WhenTaken,
  { dryRun, singly }: FilingManner = {},
): Promise<Filing> {
  if (arrivals.length === 0) return emptyFiling();
  if (!dryRun) keepDates(arrivals);
  const pages = arrivals.flatMap((arrival) => arrival.pages.map((page) => ({ arrival, page })));
  for (const book of new Set(arrivals.map((arrival) => arrival.book))) {
    const numbers = pages.flatMap(({ arrival, page }) => (arrival.book === book ? page.number : []));
    checkFiles(research, { book, numbers });
  }
  const prepared = await mapToEnd(pages, ({ arrival, page }) => prepare(research, stage, arrival, page), 4);
  const record = (): Filing & { confirmed: Image[] } => {
    const conflicts = conflictsIn(research, arrivals, whenTaken, singly);
    const accepted = prepared.filter(({ arrival }) => !conflicts.has(arrival));
    const media = dryRun ? trialShelf(research) : new MediaFolder(research);
    try {
      return { ...placeAndRecord(research, media, accepted, whenTaken), refused: [...conflicts.values()] };
    } catch (error) {
      media.undo();
      throw error;
    }
  };
  const { confirmed, ...filing } = dryRun ? rolledBack(research, record) : research.db.transaction(record);
  if (dryRun) return { ...filing, taken: filing.taken.map((image) => asTidied(research, image)) };
  rewriteSidecars(research, confirmed);
  tidyNames(research);
  return { ...filing, taken: filing.taken.map(({ id }) => imageWithId(research, id)) };
}

interface OneImage extends Pick<Arrival, 'book' | 'region' | 'source'>, Omit<NumberedScan, 'scan'> {
  bytes: Buffer;
}

/**
 * Verifies and files one image that is in memory. Throws a `Refusal` if it is not taken.
 * `beforeFiling` is called after the slow work, and by throwing leaves the image unfiled.
 */
export async function fileImage(
  research: Research,
  { bytes, number, numberedBy, ...arrival }: OneImage,
  whenTaken: WhenTaken,
  beforeFiling?: () => void,
): Promise<{ image: Image } & Pick<Filing, 'displaced' | 'woken'>> {
  const { taken, displaced, refused, woken } = await withStage(research, async (stage) => {
    const pages = [{ number, numberedBy, scan: await stage.scan(await verifyImage(bytes)) }];
    beforeFiling?.();
    return fileArrivals(research, stage, [{ ...arrival, file: number, pages }], whenTaken);
  });
  if (taken[0]) return { image: taken[0], displaced, woken };
  throw new Refusal(refused[0]?.code as RefusalCode, refused[0]?.values);
}

export function mergeFilings(filings: readonly Filing[]): Filing {
  return {
    taken: filings.flatMap((filing) => filing.taken),
    displaced: filings.flatMap((filing) => filing.displaced),
    refused: filings.flatMap((filing) => filing.refused),
    woken: filings.flatMap((filing) => filing.woken),
  };
}
