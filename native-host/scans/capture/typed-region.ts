import type { Region } from '../../../policy/detail.ts';
import { excerpt } from '../../../policy/words.ts';
import { usageError } from '../../../protocol/errors.ts';

/** `X,Y,W,H`, in pixels from the top left. */
export function typedRegion(text: string): Region {
  const numbers = text.trim().split(/\s*[,;]\s*|\s+/);
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Number);
  if (numbers.length === 4 && numbers.every((each) => /^\d{1,6}$/.test(each)) && width > 0 && height > 0)
    return { x, y, width, height };
  const hint = 'Give X,Y,W,H in whole pixels from the top left, such as 1200,300,900,600';
  throw usageError(`"${excerpt(text, 40)}" is no region.`, hint);
}
