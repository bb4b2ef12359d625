import type { Size } from '../../policy/detail.ts';
import type { ImageSource } from '../research/images.ts';

export interface SavedFile extends Size {
  path: string;
  sha256: string;
}

export interface Saved extends SavedFile {
  /** Null without a research. */
  recordset: string | null;
  image: string;
  region: string | null;
  original: Size;
  source: ImageSource;
  via: 'host' | 'downloads';
  /** The tasks that have returned. */
  woken: string[];
}

export function savedLines(saved: Saved): string[] {
  const { recordset, image, region, width, height, original, source } = saved;
  const what = `${region === null ? '' : `region ${region} of `}${recordset === null ? 'image ' : `${recordset}:`}${image}`;
  const level =
    source.level === undefined ? '' : `, level ${source.level} of ${source.levels ?? source.level}`;
  const smaller = region === null && original.width > width + 1;
  return [
    `Saved ${what} (${width}×${height}, ${source.viewer ?? 'image'}${level}): ${saved.path}`,
    ...(smaller
      ? [`The original is ${original.width}×${original.height}; --region counts in its pixels.`]
      : []),
    ...saved.woken.map((task) => `${task} is open again.`),
    ...(saved.via === 'downloads' ? ['File it with: strom media add --inbox --waiting'] : []),
  ];
}
