import type { FilingJson } from '../operations/filing-json.ts';
import { displacedLines, unconfirmedLines } from './evidence-lines.ts';
import type { Output } from './output.ts';
import { shrunkLines } from './shrunk-lines.ts';

export function filingReport(
  json: Pick<FilingJson, 'taken' | 'refused' | 'woken'> & Partial<FilingJson>,
): Output {
  const { taken, displaced = [], refused, pending = [], heldBack = [], woken } = json;
  const lines = [
    ...taken.map(({ recordset, image, path }) => `Saved ${recordset}:${image} as ${path}`),
    ...shrunkLines(taken),
    ...unconfirmedLines(taken),
    ...displacedLines(displaced),
    ...refused.map(({ file, reason }) => `Not taken: ${file}: ${reason}`),
    ...pending.map((file) => `Not yet taken, since files are still being written: ${file}`),
    ...heldBack.map(({ reason }) => reason),
    ...woken.map((task) => `${task} has its images and is open again.`),
  ];
  return { json, lines: lines.length > 0 ? lines : ['Nothing new to take in.'] };
}
