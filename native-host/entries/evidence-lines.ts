import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { formatNumbers } from '../../policy/image-number.ts';
import type { Evidence } from '../../policy/numbered-by.ts';

interface Listed extends Evidence {
  /** Null without a research. */
  recordset: string | null;
  image: string;
  region?: string | null;
}

const BECAUSE = {
  claim: 'nothing bears out the number that was asked for',
  order: 'numbered only by the order of the files',
};

/** Says which of these images are unconfirmed, why, and who can confirm them. */
export function unconfirmedLines(images: readonly Listed[]): Advice[] {
  const groups = new Map<string, [Listed, ...Listed[]]>();
  for (const image of images.filter(({ confirmed }) => confirmed === false)) {
    const key = [image.recordset, image.numberedBy, image.region].join(' ');
    groups.set(key, [image, ...(groups.get(key) ?? [])]);
  }
  return [...groups.values()].map((group) => {
    const [{ recordset, numberedBy, region }] = group;
    const numbers = formatNumbers(group.map(({ image }) => image)).replaceAll(' ', '');
    const name = recordset === null ? `image ${numbers}` : `${recordset}:${numbers}`;
    const why = BECAUSE[numberedBy === 'order' ? 'order' : 'claim'];
    const doubt = `Unconfirmed: ${region ? `region ${region} of ` : ''}${name} (${why}). It may be another page.`;
    if (recordset === null) return doubt;
    return tell`${doubt} The human confirms it in What waits, or with: ${step('media.confirm', { images: name, region: region ?? undefined })}`;
  });
}

export function displacedLines(displaced: readonly string[]): string[] {
  return displaced.map(
    (image) =>
      `The picture that was filed unconfirmed as ${image} is set aside. What was read in it needs reading again.`,
  );
}
