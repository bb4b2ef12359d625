import type { Caller } from './caller.ts';
import type { Image } from './images.ts';

/** Who wrote a record, or last changed it. Any program counts as an agent. */
export type Author = 'human' | 'agent';

export function authorOf({ presence }: Pick<Caller, 'presence'>): Author {
  return presence === 'human' ? 'human' : 'agent';
}

/** Whether the human filed, confirmed or mended it. */
export function isHumansImage({ source, numberedBy, mendedBy }: Image): boolean {
  const fromArchive = source.way === 'browser' || source.way === 'download';
  return numberedBy === 'human' || mendedBy === 'human' || !(fromArchive || source.by === 'agent');
}
