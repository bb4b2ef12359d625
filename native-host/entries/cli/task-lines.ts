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
export function waitSummary({ kind, recordset, saved, unconfirmed, missing, on, url }: WaitJson): string {
  const what = kind === 'images' ? `images of ${recordset ?? ''}` : SOUGHT[kind];
  const count =
    missing.length > 0 &&
    `${saved.length} of ${saved.length + missing.length} saved, missing ${formatNumbers(missing)}`;
  return [what, count, unconfirmed.length > 0 && `unconfirmed ${formatNumbers(unconfirmed)}`, on, url]
    .filter(Boolean)
    .join('; ');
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

/** What a search is worth, where its images were never there to be read, or may have been other pages. */
export function searchResult({
  result,
  recordset,
  images,
  unconfirmed,
  unseen,
  changed,
}: SearchJson): string {
  const doubts = [
    recordset !== null && images.length === 0 && result === 'negative' && 'but it names no image',
    unconfirmed.length > 0 && `on unconfirmed images (${formatNumbers(unconfirmed)})`,
    unseen.length > 0 &&
      result !== 'inconclusive' &&
      `NOT searched, since unsaved (${formatNumbers(unseen)})`,
    changed.length > 0 && `on images that have changed since (${formatNumbers(changed)})`,
  ];
  return [result, ...doubts.filter(Boolean)].join(', ');
}

export function searchRow(search: SearchJson): string[] {
  const { id, task, recordset, images, query, note } = search;
  const read = [recordset, formatNumbers(images)].filter(Boolean).join(':');
  return [id, searchResult(search), task ?? '', read, note === null ? query : `${query} (${note})`];
}
