import { step, tell } from '../../../policy/advice.ts';
import { isScanSized, isSmaller, READABLE_LONG_SIDE } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import { isSameSize } from '../../../policy/region.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { isRecord } from '../../platform/json.ts';
import { recordChange } from '../../research/changes.ts';
import { touchesHumans } from '../../research/finds.ts';
import { followPlaces } from '../../research/following.ts';
import { imageId, imagesInForce } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import { recordsOfPage } from '../../research/moves.ts';
import type { Research } from '../../research/research.ts';
import { tidyNames } from '../../research/tidy.ts';
import { withdraw } from '../../research/withdrawal.ts';
import { decoding } from '../intake/decoding.ts';
import { Refusal } from '../intake/refusal.ts';
import { sha256Of } from '../intake/sha256.ts';
import type { ImageAnswer } from './image-getter.ts';
import type { Target } from './target.ts';

/** At this size two pages still differ, and the decoder is quick. */
const HASHED_SIDE = 256;
/** An icon or a spacer is no longer than this. */
const ICON_SIDE = 128;
/** Nothing can be read in a copy of this size, which is what a server gives to a reader who is not logged in. */
const THUMBNAIL_SIDE = 400;
/** A manifest may state a size from before the scan was cropped. */
const SHAPE_TOLERANCE = 0.1;
const NOTICE_NAME =
  /(?<![a-z])(?:placeholder|platzhalter|no[-_]?(?:image|img|picture|scan|access)|not[-_]?(?:found|available)|unavailable|(?:image|scan)[-_]?missing|missing[-_]?(?:image|scan)|kein[-_]?(?:bild|digitalisat)|access[-_]?denied|restricted|gesperrt|dummy)(?![a-z])[^/]*$/i;
const KNOWN = 'placeholders';
const REPEATS = 'repeats';
const MOST_KNOWN = 100;

export interface Picture extends Size {
  /** The same for two files that differ only in their metadata. */
  pixelHash: string;
  isFlat: boolean;
}

/** Throws a `Refusal` for what is no image. */
export function pictureIn(bytes: Buffer): Promise<Picture> {
  return decoding(bytes, {}, async (image, { width, height }) => {
    const small = image.resize(HASHED_SIDE, HASHED_SIDE, { fit: 'fill' }).flatten({ background: 'white' });
    const { data, info } = await small.raw().toBuffer({ resolveWithObject: true });
    const isFlat = data.every((tone, at) => tone === data[at % info.channels]);
    return {
      width,
      height,
      isFlat,
      pixelHash: sha256Of(Buffer.concat([Buffer.from(`${width}x${height}`), data])).slice(0, 32),
    };
  });
}

const longSide = ({ width, height }: Size): number => Math.max(width, height);
const shown = ({ width, height }: Size): string => `${width} × ${height}`;
const knownHashes = (research: Research): unknown[] => [research.meta(KNOWN) ?? []].flat();

/** The numbers that have brought another number's picture, such as `B0001:7`, each with the hash of its pixels. */
const repeatsIn = (research: Research): Record<string, unknown> => {
  const stored = research.meta(REPEATS);
  return isRecord(stored) ? stored : {};
};

/** Also on its side, since a canvas may turn its image. */
function isShapedLike(one: Size, other: Size): boolean {
  const shape = (size: Size): number => longSide(size) / Math.min(size.width, size.height);
  return Math.abs(shape(one) / shape(other) - 1) <= SHAPE_TOLERANCE;
}

const downloadsOf = (research: Research, book: number): Image[] =>
  imagesInForce(research, book).filter(
    ({ region, source, fault }) => region === null && source.way === 'download' && !fault,
  );

/** A download's memory of the pictures that have come for a book, to tell its scans from what stands in for one. */
export class Lookout {
  readonly #research: Research;
  readonly #book: number;
  #scans: Image[];
  /** Those whose picture has come again for another number, each with the hash of its pixels. */
  readonly #repeated = new Map<Image, string>();
  /** Those that came in this run, each with whether it has the very size that the archive states. */
  readonly #arrived = new Map<Image, boolean>();
  /** Those that nothing can speak for: a third number has brought them too, or both were led to one address. */
  readonly #proven = new Set<Image>();

  constructor(research: Research, book: number) {
    this.#research = research;
    this.#book = book;
    this.#scans = downloadsOf(research, book);
  }

  #doubt(
    picture: Picture,
    { url, stated }: ImageAnswer,
    { canvas, smallest = 0 }: Target,
  ): string | undefined {
    if (knownHashes(this.#research).includes(picture.pixelHash))
      return 'this picture has come for several pages before';
    if (NOTICE_NAME.test(new URL(url).pathname)) return 'its address says so';
    if (picture.isFlat) return 'it is of one colour';
    if (longSide(picture) <= ICON_SIDE || longSide(picture) < smallest)
      return `it has only ${shown(picture)} pixels`;
    const butStated = (size: Size): string =>
      `it has ${shown(picture)} pixels, and the scan is said to have ${shown(size)}`;
    if (stated && !isSmaller(picture, stated)) return undefined;
    if (stated && !isShapedLike(picture, stated) && longSide(picture) < READABLE_LONG_SIDE)
      return butStated(stated);
    if (stated && isScanSized(stated) && longSide(picture) <= THUMBNAIL_SIDE) return butStated(stated);
    if (isScanSized(picture)) return undefined;
    if (!stated && canvas && !isShapedLike(picture, canvas)) return butStated(canvas);
    const scans = stated ? [] : this.#undoubted();
    const isDwarfed = scans.length > 0 && scans.every((scan) => longSide(scan) >= 2 * longSide(picture));
    return isDwarfed ? `it has ${shown(picture)} pixels, far fewer than the book's scans` : undefined;
  }

  #undoubted(): Image[] {
    return this.#scans.filter((scan) => !this.#repeated.has(scan));
  }

  /** Fails for the picture of another number. */
  checkNew(
    number: string,
    picture: Picture,
    { url, redirected }: ImageAnswer,
    isOutranked: (twin: Image) => boolean,
  ): void {
    const [name, repeats] = [imageId({ book: this.#book, number }), repeatsIn(this.#research)];
    // At another size the same picture has other pixels, so then the earlier finding holds.
    const twin = this.#scans.find(
      (scan) =>
        scan.number !== number &&
        (scan.source.pixelHash === picture.pixelHash ||
          (name in repeats &&
            scan.source.pixelHash === repeats[name] &&
            !isSameSize(scan, picture) &&
            isShapedLike(scan, picture))),
    );
    if (!twin || isOutranked(twin)) return;
    const { pixelHash = picture.pixelHash, imageUrl } = twin.source;
    const known = Object.entries({ ...repeats, [name]: pixelHash }).slice(-MOST_KNOWN);
    this.#research.setMeta(REPEATS, Object.fromEntries(known));
    const wereLedThere = imageUrl === url && redirected && twin.source.redirected;
    if (wereLedThere || known.filter(([, hash]) => hash === pixelHash).length > 1) this.#proven.add(twin);
    // One address under two numbers is otherwise a slip of the numbering.
    if (imageUrl !== url || this.#arrived.has(twin) || this.#proven.has(twin))
      this.#repeated.set(twin, pixelHash);
    throw new Refusal('duplicate', { other: imageId(twin) });
  }

  /** Fails for what is probably no scan. */
  checkScan(picture: Picture, answer: ImageAnswer, target: Target): void {
    const doubt = this.#doubt(picture, answer, target);
    if (doubt === undefined) return;
    const single = step(
      'media.fetch',
      {},
      { task: '<task>', images: '<book>:<number>', from: '<its own address>' },
    );
    throw new StromError(
      'placeholder',
      `What came from ${excerpt(answer.url, 200)} is taken for a placeholder: ${doubt}.`,
      tell`Look at that page in the archive's viewer. If it is the scan after all: ${single}`,
    );
  }

  noteFiled(image: Image, { stated }: ImageAnswer, displaced: readonly Image[]): void {
    const gone = new Set([image, ...displaced].map(({ id }) => id));
    this.#scans = [...this.#scans.filter(({ id }) => !gone.has(id)), image];
    this.#arrived.set(image, stated !== undefined && !isSmaller(image, stated) && !isSmaller(stated, image));
  }

  /**
   * A placeholder that looks like a scan shows only when it comes again. Its first copy is then withdrawn, unless
   * the size that the archive states, or that of the book's other scans, speaks for it. Gives those withdrawn.
   */
  withdrawRepeated(): Image[] {
    const research = this.#research;
    const isAlike = (one: Size, other: Size): boolean =>
      isShapedLike(one, other) && Math.abs(longSide(one) / longSide(other) - 1) <= SHAPE_TOLERANCE;
    const others = this.#undoubted();
    const doubted = [...this.#repeated].filter(([image]) => {
      // One of an earlier run may have been read and cited, so more must speak against it.
      const isVouched = this.#arrived.get(image) ?? (isScanSized(image) && others.length === 0);
      const isLikely = !isVouched && !others.some((scan) => isAlike(scan, image));
      return (isLikely || this.#proven.has(image)) && !touchesHumans(research, [image]);
    });
    for (const [image, pixelHash] of doubted) {
      const records = recordsOfPage(research, image);
      const about = {
        author: 'agent',
        action: 'withdraw',
        subject: imageId(image),
        value: 'a placeholder',
      } as const;
      recordChange(research, about, [['images', 'id', records.map(({ id }) => id)]], () => {
        withdraw(research, records, 'agent');
        followPlaces(research, records);
        research.setMeta(KNOWN, [...knownHashes(research), pixelHash].slice(-MOST_KNOWN));
      });
    }
    if (doubted.length > 0) tidyNames(research);
    return doubted.map(([image]) => image);
  }
}
