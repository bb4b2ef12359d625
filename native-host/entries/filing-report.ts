import type { FilingJson } from '../operations/filing-json.ts';
import { answersTo } from './answer-lines.ts';
import type { Repeated } from './answer-lines.ts';
import { displacedLines, unconfirmedLines } from './evidence-lines.ts';
import type { Output } from './output.ts';
import { shrunkLines } from './shrunk-lines.ts';

export function filingReport(
  json: Pick<FilingJson, 'taken' | 'refused' | 'woken'> & Partial<FilingJson>,
  { dryRun, ...repeated }: Repeated & { dryRun?: boolean | undefined } = {},
): Output {
  const { taken, displaced = [], refused, pending = [], heldBack = [], woken } = json;
  const answers = answersTo(refused, repeated);
  const lines = [
    ...taken.map(({ recordset, image, path, source }) =>
      dryRun
        ? `Would save ${source.file ?? ''} as ${recordset}:${image}`
        : `Saved ${recordset}:${image} as ${path}`,
    ),
    ...shrunkLines(taken),
    ...unconfirmedLines(taken),
    ...(dryRun
      ? displaced.map((image) => `Would set aside the unconfirmed ${image}.`)
      : displacedLines(displaced)),
    ...refused.map(({ file, reason }) => `Not taken: ${file}: ${reason}`),
    ...answers.map(({ hint }) => hint),
    ...pending.map((file) => `Not yet taken, since files are still being written: ${file}`),
    ...heldBack.map(({ reason }) => reason),
    ...woken.map((task) =>
      dryRun ? `${task} would be open again.` : `${task} has its images and is open again.`,
    ),
    ...(dryRun ? ['This was a dry run: nothing was changed.'] : []),
  ];
  return {
    json: answers.length > 0 ? { ...json, answers } : json,
    lines: lines.length > 0 ? lines : ['Nothing new to take in.'],
  };
}
