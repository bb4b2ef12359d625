import type { Sharp } from 'sharp';
import { imageOf, pixelsOf } from './pixels.ts';
import type { Pixels } from './pixels.ts';

/** In a thumbnail the grain of paper has averaged out, and no tone is further than this from the others. */
const EVEN_TONES = 6;
/** Writing stands out from grain at the size where its strokes are a pixel or two wide. */
const CLOSER_LOOKS = [2400, 800, 270];
/** Grain does not stray further, in standard deviations, even among millions of pixels. */
const GRAIN_REACH = 6;
const WITHIN_ONE_DEVIATION = 0.68;
/** Where this share of the pixels has one and the same tone, there is no grain. */
const GRAINLESS = 0.9;

/** For each channel, how many pixels lie at each distance from the middle tone. The last count is not 0. */
function distances({ data, channels }: Pixels): number[][] {
  return Array.from({ length: channels }, (_, channel) => {
    const counts = new Uint32Array(256);
    for (let at = channel; at < data.length; at += channels) {
      const tone = data[at] ?? 0;
      counts[tone] = (counts[tone] ?? 0) + 1;
    }
    let below = 0;
    const middle = counts.findIndex((count) => (below += count) * 2 * channels >= data.length);
    const apart = Array.from(
      counts,
      (_, by) => (counts[middle + by] ?? 0) + (by && (counts[middle - by] ?? 0)),
    );
    return apart.slice(0, apart.findLastIndex(Boolean) + 1);
  });
}

function isOnlyGrain(apart: number[]): boolean {
  const all = apart.reduce((sum, count) => sum + count);
  const farthest = apart.length - 1;
  if ((apart[0] ?? 0) >= all * GRAINLESS) return farthest <= ((apart[1] ?? 0) > all / 100 ? 1 : 0);
  let left = all * WITHIN_ONE_DEVIATION;
  const reached = apart.findIndex((count) => (left -= count) <= 0);
  // A whole tone stands for all that was rounded to it.
  const deviation = reached + 0.5 + (left / (apart[reached] ?? 1)) * (reached === 0 ? 0.5 : 1);
  return farthest <= GRAIN_REACH * deviation;
}

/** Whether a picture shows nothing. Its thumbnail settles that for nearly every page, but not for faint ink. */
export async function isBlank(thumbnail: Pixels, image: Sharp): Promise<boolean> {
  if (distances(thumbnail).some((apart) => apart.length - 1 > EVEN_TONES)) return false;
  let look = image;
  for (const side of CLOSER_LOOKS) {
    const pixels = await pixelsOf(look.resize(side, side, { fit: 'inside', withoutEnlargement: true }));
    if (!distances(pixels).every(isOnlyGrain)) return false;
    look = await imageOf(pixels);
  }
  return true;
}
