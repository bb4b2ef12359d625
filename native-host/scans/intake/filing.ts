import { heldImage, recordImage } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { sidecarText } from '../../research/sidecar.ts';
import { returnTasks } from '../../research/waits.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import type { Arrival, NumberedScan, WhenTaken } from './arrival.ts';
import { alreadyFiled, conflictsIn } from './conflicts.ts';
import { mapToEnd } from './map-to-end.ts';
import { Refusal } from './refusal.ts';
import type { RefusalCode } from './refusal.ts';
import { originalPath, MediaFolder } from './media-folder.ts';
import { hashOfFile } from './sha256.ts';
import { withStage } from './staging.ts';
import type { Stage } from './staging.ts';
import { verifyImage } from './verify.ts';

export interface Filing {
  /** With those that were in before, byte for byte. */
  taken: Image[];
  refused: Problem[];
  /** The tasks that have returned. */
  woken: number[];
}

interface Prepared {
  arrival: Arrival;
  page: NumberedScan;
  image: Omit<Image, 'id' | 'path' | 'superseded'>;
  sidecar: string;
  /** The record of these bytes is there, but its file has since been edited. */
  altered: boolean;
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
  const source = original
    ? {
        ...arrival.source,
        page: arrival.pages.indexOf(page) + 1,
        original: originalPath(book, arrival.source.file ?? 'original', original),
      }
    : arrival.source;
  const folio = heldImage(research, book, page.number)?.folio ?? null;
  const image = { book, number: page.number, region, sha256, width, height, source, folio };
  const earlier = alreadyFiled(research, arrival, page, 'refuse');
  // Before the first await: if another page fails meanwhile, the research may be closed after it.
  const sidecar = await stage.write(sidecarText(research, image));
  const onDisk = earlier && (await hashOfFile(research.path(earlier.path)));
  const altered = onDisk !== undefined && onDisk !== sha256;
  return { arrival, page, image, altered, sidecar };
}

function placeAndRecord(
  research: Research,
  media: MediaFolder,
  prepared: Prepared[],
  whenTaken: WhenTaken,
): Omit<Filing, 'refused'> {
  const taken = new Map<number, Image>();
  const arrived = new Map<number, string[]>();
  for (const { arrival, page, image, sidecar, altered } of prepared) {
    const earlier = alreadyFiled(research, arrival, page, whenTaken);
    if (arrival.original && image.source.original)
      media.placeIfMissing(arrival.original, image.source.original);
    if (earlier && (!altered || taken.has(earlier.id))) {
      media.placeIfMissing(page.scan, earlier.path);
      taken.set(earlier.id, earlier);
      continue;
    }
    const filed = recordImage(research, { ...image, path: media.placeScan(image, page.scan, sidecar) });
    taken.set(filed.id, filed);
    if (image.region === null) arrived.set(image.book, [...(arrived.get(image.book) ?? []), image.number]);
  }
  media.sync();
  const woken = [...arrived].flatMap(([book, numbers]) => returnTasks(research, book, numbers));
  return { taken: [...taken.values()], woken };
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
): Promise<Filing> {
  if (arrivals.length === 0) return { taken: [], refused: [], woken: [] };
  const pages = arrivals.flatMap((arrival) => arrival.pages.map((page) => ({ arrival, page })));
  const prepared = await mapToEnd(pages, ({ arrival, page }) => prepare(research, stage, arrival, page), 4);
  return research.db.transaction(() => {
    const altered = new Set(prepared.filter((each) => each.altered).map(({ page }) => page));
    const conflicts = conflictsIn(research, arrivals, whenTaken, altered);
    const accepted = prepared.filter(({ arrival }) => !conflicts.has(arrival));
    const media = new MediaFolder(research);
    try {
      return { ...placeAndRecord(research, media, accepted, whenTaken), refused: [...conflicts.values()] };
    } catch (error) {
      media.undo();
      throw error;
    }
  });
}

interface OneImage extends Pick<Arrival, 'book' | 'region' | 'source'> {
  bytes: Buffer;
  number: string;
}

/**
 * Verifies and files one image that is in memory. Throws a `Refusal` if it is not taken.
 * `beforeFiling` is called after the slow work, and by throwing leaves the image unfiled.
 */
export async function fileImage(
  research: Research,
  { bytes, number, ...arrival }: OneImage,
  whenTaken: WhenTaken,
  beforeFiling?: () => void,
): Promise<{ image: Image; woken: number[] }> {
  const { taken, refused, woken } = await withStage(research, async (stage) => {
    const pages = [{ number, scan: await stage.scan(await verifyImage(bytes)) }];
    beforeFiling?.();
    return fileArrivals(research, stage, [{ ...arrival, file: number, pages }], whenTaken);
  });
  if (taken[0]) return { image: taken[0], woken };
  throw new Refusal(refused[0]?.code as RefusalCode, refused[0]?.values);
}

export function mergeFilings(filings: readonly Filing[]): Filing {
  return {
    taken: filings.flatMap((filing) => filing.taken),
    refused: filings.flatMap((filing) => filing.refused),
    woken: filings.flatMap((filing) => filing.woken),
  };
}
