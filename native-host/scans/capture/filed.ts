import { readFile } from 'node:fs/promises';
import { exceeds, READABLE_LONG_SIDE } from '../../../policy/detail.ts';
import type { Detail } from '../../../policy/detail.ts';
import { sha256Of } from '../intake/staging.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { SavedImage, SavedSource } from './saved.ts';

interface Sought {
  book: number;
  number: string;
  region: string | null;
  /** The detail that was asked for by name. */
  detail: Detail | undefined;
  /** The detail that a save takes otherwise. */
  usual: () => Detail;
  at: string | undefined;
}

function isSharpEnough({ source, width, height }: Image, { detail, usual, at }: Sought): boolean {
  const bySize = Math.max(width, height) >= READABLE_LONG_SIDE ? 'readable' : 'shown';
  if (source.detail !== undefined) {
    if (source.level === source.levels) return true;
    const wanted = detail ?? usual();
    return !exceeds(wanted, source.detail) || !exceeds(wanted, bySize);
  }
  // A viewer without tiles has given all that it has. Of another source, only the size is known.
  const fromThere = source.way === 'browser' && (at === undefined || at === source.url);
  return detail === undefined || fromThere || !exceeds(detail, bySize);
}

/** The filed image that makes a save needless: it is sharp enough, and its file is as it was filed. */
export async function filedImage(research: Research, sought: Sought): Promise<Image | undefined> {
  const image = heldImage(research, sought.book, sought.number, sought.region);
  if (!image || !isSharpEnough(image, sought)) return undefined;
  const bytes = await readFile(research.path(image.path)).catch(() => undefined);
  return bytes && sha256Of(bytes) === image.sha256 ? image : undefined;
}

export function asSaved(research: Research, image: Image): SavedImage {
  const { sha256, width, height, region } = image;
  const source: SavedSource = image.source;
  const isAll = region === null && source.level === source.levels;
  return {
    ...{ path: research.path(image.path), sha256, width, height },
    ...{ recordset: formatId('B', image.book), image: image.number, region },
    original: source.fullSize ?? (isAll ? { width, height } : null),
    source,
    via: 'host',
    woken: [],
    alreadyFiled: true,
  };
}
