import type { Problem } from '../../protocol/waiting-methods.ts';
import { formatId } from '../research/ids.ts';
import { imageId, imageJson } from '../research/images.ts';
import type { ImageJson } from '../research/images.ts';
import type { Research } from '../research/research.ts';
import type { Filing } from '../scans/intake/filing.ts';
import type { Intake } from '../scans/intake/inbox.ts';

export interface FilingJson {
  taken: ImageJson[];
  displaced: string[];
  refused: Problem[];
  woken: string[];
  pending: string[];
  heldBack: { task: string; recordset: string; image: string; site: string; reason: string }[];
}

/** What came of the images that were to be filed. */
export function filingJson(research: Research, filing: Filing & Partial<Intake>): FilingJson {
  return {
    taken: filing.taken.map((image) => imageJson(research, image)),
    displaced: filing.displaced.map(imageId),
    refused: filing.refused,
    woken: filing.woken.map((task) => formatId('T', task)),
    pending: filing.pending ?? [],
    heldBack: (filing.heldBack ?? []).map(({ task, book, number, site }) => ({
      task: formatId('T', task),
      recordset: formatId('B', book),
      image: number,
      site,
      reason: `The browser held back image ${number}. The human allows ${site} to download multiple files, once, at the right of the address bar.`,
    })),
  };
}
