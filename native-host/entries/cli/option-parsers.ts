import { InvalidArgumentError } from '@commander-js/extra-typings';
import { SETTINGS } from '../../store/settings.ts';
import type { Setting } from '../../store/settings.ts';

function parserOf(setting: Setting<number>): (text: string) => number {
  return (text) => {
    const amount = setting.parse(text);
    if (amount === undefined) throw new InvalidArgumentError(`Give ${setting.takes}.`);
    return amount;
  };
}

/** Options that take a pace or a limit accept what the settings of that kind accept. */
export const secondsOption = parserOf(SETTINGS['archive.pace']);
export const limitOption = parserOf(SETTINGS['web.perHost']);

/** Reads an argument or option of several words as one text, since a shell splits `40, 41` in two. */
export const joined = (word: string, earlier: string | undefined): string =>
  earlier === undefined ? word : `${earlier} ${word}`;

export const REGION_OPTION = [
  '--region <x,y,w,h>',
  "only this part, in the original's pixels, or in per cent as pct:10,20,50,15",
] as const;
