import { formatId } from '../../research/ids.ts';
import { imageJson } from '../../research/images.ts';
import type { ImageJson } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import type { Problem } from '../../../protocol/waiting-methods.ts';
import type { Filing } from '../../scans/intake/filing.ts';
import type { Intake } from '../../scans/intake/inbox.ts';

interface FilingJson {
  taken: ImageJson[];
  refused: Problem[];
  woken: string[];
  pending: string[];
  heldBack: { task: string; recordset: string; image: string; site: string; reason: string }[];
}

/** What a command says of the images that it was to file. */
export function filingReport(
  research: Research,
  filing: Filing & Partial<Intake>,
): { json: FilingJson; lines: string[] } {
  const json = {
    taken: filing.taken.map((image) => imageJson(research, image)),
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
  const lines = [
    ...json.taken.map(({ recordset, image, path }) => `Saved ${recordset}:${image} as ${path}`),
    ...json.refused.map(({ file, reason }) => `Not taken: ${file}: ${reason}`),
    ...json.pending.map((file) => `Not yet taken, since files are still being written: ${file}`),
    ...json.heldBack.map(({ reason }) => reason),
    ...json.woken.map((task) => `${task} has its images and is open again.`),
  ];
  return { json, lines: lines.length > 0 ? lines : ['Nothing new to take in.'] };
}
