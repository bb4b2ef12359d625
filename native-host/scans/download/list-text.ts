import { MB } from '../../net/receive.ts';
import { jsonOf } from '../../platform/json.ts';
import { manifestList } from './iiif-manifest.ts';
import type { ImageList } from './image-list.ts';
import { metsList } from './mets.ts';
import { noList } from './no-list.ts';

export const MAX_LIST_BYTES = 50 * MB;

/** The list in a manifest or METS file, which is known by its content. Any other text has none. */
export function listIn(text: string, base: string | undefined): ImageList | undefined {
  const start = text.trimStart().slice(0, 20_000);
  if (start.startsWith('<')) {
    const root = /<(?![?!])(?:[\w.-]+:)?([\w-]+)/.exec(start.replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1];
    const isMets = root !== 'html' && /<(?:[\w.-]+:)?(?:mets|OAI-PMH)[\s>]/.test(start);
    return isMets ? metsList(text, base) : undefined;
  }
  if (!start.startsWith('{')) return undefined;
  const manifest = jsonOf(text);
  if (manifest === undefined) throw noList('That is no IIIF manifest: it is not JSON, or is damaged.');
  try {
    return manifestList(manifest, base);
  } catch (error) {
    throw error instanceof RangeError ? noList('The manifest is nested too deeply to be read.') : error;
  }
}
