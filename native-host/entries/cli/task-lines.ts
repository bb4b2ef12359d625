import { formatNumbers } from '../../../policy/image-number.ts';
import type { SearchJson } from '../../research/searches.ts';
import type { WaitJson } from '../../research/task-view.ts';

const SOUGHT = {
  web: 'a website',
  letter: 'a letter',
  family: 'the family',
  check: 'the human to check a page',
  decision: "the human's decision",
};

/** What a task waits for, in a few words. */
export function waitSummary({ kind, recordset, saved, missing, on, url }: WaitJson): string {
  const what = kind === 'images' ? `images of ${recordset ?? ''}` : SOUGHT[kind];
  const count =
    missing.length > 0 &&
    `${saved.length} of ${saved.length + missing.length} saved, missing ${formatNumbers(missing)}`;
  return [what, count, on, url].filter(Boolean).join('; ');
}

export function waitLines(wait: WaitJson): string[] {
  const { folder, missing, problems, heldBack } = wait;
  return [
    `Waits for ${waitSummary(wait)}`,
    ...(folder === null
      ? []
      : [`The human saves each image as JPEG, named by its number (${missing[0] ?? 40}.jpg), in: ${folder}`]),
    ...problems.map(({ file, reason }) => `Not taken: ${file}: ${reason}`),
    ...(heldBack
      ? [
          `The browser held back image ${heldBack.number}: the human allows ${heldBack.site} multiple downloads, once.`,
        ]
      : []),
  ];
}

export function searchRow({ id, result, task, recordset, images, query, note }: SearchJson): string[] {
  const read = [recordset, formatNumbers(images)].filter(Boolean).join(':');
  return [id, result, task ?? '', read, note === null ? query : `${query} (${note})`];
}
