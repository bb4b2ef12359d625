import { languageOf, translator } from '../../../protocol/language.ts';
import type { Catalogue, Translate } from '../../../protocol/language.ts';
import { browser } from '../../platform/browser.ts';

const wished = [...navigator.languages, browser.i18n.getUILanguage()];

export const language = languageOf(wished);

/** The browser's own variety of the language, so that dates read as they do in `en-GB` or `de-AT`. */
const locale = wished.find((each) => each.toLowerCase().split('-', 1)[0] === language) ?? language;

/** `const t = textsOf(catalogue)`, with a file of `assets/locales/`. */
export function textsOf<C extends Catalogue>(catalogue: C): Translate<C> {
  return translator(catalogue, language);
}

/** A day such as `2026-03-14` stays that day in every time zone. */
export function formatDate(time: string): string {
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(time) ? `${time}T12:00` : time);
  return Number.isNaN(date.getTime()) ? time : date.toLocaleDateString(locale, { dateStyle: 'long' });
}

export function formatTime(time: string, timeStyle: 'short' | 'medium' = 'short'): string {
  return new Date(time).toLocaleTimeString(locale, { timeStyle });
}

export function formatNumber(value: number): string {
  return value.toLocaleString(locale);
}

/** Rounded up, in the one unit that suits it: "8 sec", "25 min", "24 hr". */
export function formatDuration(ms: number): string {
  const [unit, length] =
    ms > 5_400_000 ? ['hour', 3_600_000] : ms > 90_000 ? ['minute', 60_000] : ['second', 1000];
  return Math.ceil(ms / length).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'short' });
}
