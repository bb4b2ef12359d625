import { writeFileSync } from 'node:fs';
import type { Address } from '../../../policy/address.ts';
import type { Caller } from '../../research/caller.ts';
import { getImage } from '../download/image-getter.ts';
import type { BookFacts } from '../download/image-list.ts';
import { targetAt } from '../download/target.ts';
import { Refusal } from '../intake/refusal.ts';
import { sha256Of } from '../intake/sha256.ts';
import { verifyImage } from '../intake/verify.ts';
import { readImages, SMALLEST_SCAN } from './book-images.ts';
import type { BookImages } from './book-images.ts';
import { Misfit } from './misfit.ts';
import { confirmsNumbers } from './recipe.ts';
import type { ImagesPart, Recipe } from './recipe.ts';
import { byRecipe } from './recipe-failure.ts';
import { quoted } from './selection.ts';

/** Below this, writing is hard to read, and an archive mostly has a larger copy. */
const READABLE_SIDE = 1500;
const SHOWN_AT_EACH_END = 3;

interface Sample {
  position: number;
  url: string;
  width: number;
  height: number;
  /** The file as it came, to be looked at. It is not filed. */
  path: string;
}

export interface ImagesTrial {
  facts: BookFacts;
  listed: number;
  statedCount: number | null;
  listPages: number;
  confirmed: boolean;
  /** The first and the last few. */
  entries: { position: number; label: string | null; url: string | null }[];
  samples: Sample[];
  warnings: string[];
}

async function sampleOf(
  caller: Caller,
  book: BookImages,
  entry: { position: number; url: string },
): Promise<Sample & { hash: string | undefined }> {
  const { position } = entry;
  caller.progress(`Downloading image ${position} as a sample`);
  const url = await book.imageAt(entry.url, position);
  // The answer stays, so that a download of this image asks for nothing.
  const answer = await getImage(caller, targetAt(url));
  try {
    const { width, height, extension, blank } = await verifyImage(answer.bytes);
    if (Math.max(width, height) < SMALLEST_SCAN)
      throw new Misfit(
        `image ${position} has ${width} × ${height} px, so ${quoted([url])} is a thumbnail or a placeholder; take the address of the scan itself, or of its page with "images.page"`,
      );
    const path = `${answer.file}.${extension}`;
    writeFileSync(path, answer.bytes);
    return { position, url, width, height, path, hash: blank ? undefined : sha256Of(answer.bytes) };
  } catch (error) {
    answer.drop();
    if (!(error instanceof Refusal)) throw error;
    throw new Misfit(
      `${quoted([url])} gives no scan (${error.code}); if it is the page that shows image ${position}, say in "images.page" where that names the image`,
    );
  }
}

function doubtOf({ position, count, page }: ImagesPart): string[] {
  const lacking = [
    ...((position ?? page?.position)
      ? []
      : ['"position" (the number that the archive shows for each image)']),
    ...((count ?? page?.count) ? [] : ['"count" (how many the archive says that there are)']),
  ];
  return lacking.length === 0
    ? []
    : [`Images will be filed as unconfirmed, since the recipe has no ${lacking.join(' and no ')}.`];
}

/**
 * Reads a book's whole list, and downloads its first and last image. An address that is really a
 * neighbour's shows at one of the two ends, where that neighbour is missing.
 */
export function tryImages(
  caller: Caller,
  { id, encoding }: Recipe,
  part: ImagesPart,
  address: Address,
  fresh: boolean | undefined,
): Promise<ImagesTrial> {
  return byRecipe(id, address.href, async () => {
    const book = await readImages({ caller, encoding, fresh }, part, address);
    const entries = book.entries.map(({ url = null, label = null }, index) => ({
      position: index + 1,
      label,
      url,
    }));
    const online = entries.flatMap(({ position, url }) => (url === null ? [] : { position, url }));
    const samples: Sample[] = [];
    const hashes = new Set<string>();
    for (const entry of online.filter((_, index) => index === 0 || index === online.length - 1)) {
      const { hash, ...sample } = await sampleOf(caller, book, entry);
      if (hashes.has(sample.url) || (hash !== undefined && hashes.has(hash)))
        throw new Misfit(
          'the first and the last image are the same picture, which is a placeholder or belongs to the site',
        );
      hashes.add(sample.url).add(hash ?? '');
      samples.push(sample);
    }
    const offline = entries.filter(({ url }) => url === null).map(({ position }) => position);
    const isSmall = samples.every(({ width, height }) => Math.max(width, height) < READABLE_SIDE);
    const warnings = [
      ...doubtOf(part),
      ...book.lacks.map((lack) => `${lack}.`),
      ...(offline.length > 0
        ? [`${offline.length} of the entries show no address, the first of them image ${offline[0]}.`]
        : []),
      ...(isSmall ? ['The samples are small. See whether the archive shows a larger copy.'] : []),
    ];
    return {
      facts: book.facts,
      listed: entries.length,
      statedCount: book.count ?? null,
      listPages: book.pages,
      confirmed: confirmsNumbers(part),
      entries: entries.filter(
        (_, index) => index < SHOWN_AT_EACH_END || index >= entries.length - SHOWN_AT_EACH_END,
      ),
      samples,
      warnings,
    };
  });
}
