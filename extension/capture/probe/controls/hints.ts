// What may be a position, in a form too loose to confirm a number. It still refuses another.
import { withoutFragment } from '../../../../policy/address.ts';
import { allOf } from '../layout.ts';
import { guess } from './control.ts';
import type { Control } from './control.ts';
import { stepsIn } from './steps.ts';
import { around, FIELD, isShown, wordsIn } from './wording.ts';
import { anyWordFor, nameOf, numberNamedIn, plain, says, wordBefore } from './words.ts';

/** Not a folio, an end of a span, or a part of a file's name. */
const numberUpTo = (digits: number): string =>
  String.raw`(?<![\d_–/-]|\d[.,:]|\d[–-] | [–-] )0*([1-9]\d{0,${digits - 1}})(?![\p{L}\d_%]|[.,][\p{L}\d]| ?[–-] ?\d| %)`;
/** With no count beside it, a longer number is as likely a year. */
const [NUMBER, COUNTED] = [numberUpTo(3), numberUpTo(5)];
const COUNT = String.raw`(\d{1,5})(?![\d%/]|[.,]\d| %)`;
const pattern = (source: string): RegExp => new RegExp(source, 'u');

const OF_IMAGE = pattern(String.raw`${wordBefore('image')}${NUMBER}(?: ?\(${COUNT}\))?`);
const OF_ANYTHING = pattern(String.raw`(?:^|\p{L}\W{1,2})${COUNTED} (?:/|${anyWordFor('of')}) ${COUNT}`);
const IN_BRACKETS = pattern(String.raw`${wordBefore('page')}${COUNTED} ?\(${COUNT}\)`);
const SPAN = pattern(String.raw`\d \p{L}+ \d+ ${anyWordFor('of')} `);
const OF_PAGE = pattern(String.raw`${wordBefore('page')}${NUMBER}\W*$`);
const WITH_COUNT = pattern(String.raw`^\D*?${NUMBER}\D{1,20}?${COUNT}\D*$`);
const ALONE = pattern(String.raw`^\P{L}*?(?:${wordBefore('page')})?${NUMBER}[^\p{L}\d]*$`);

/** A zoom, a brightness or an angle ends at one of these. */
const ENDS_OF_SETTINGS = [100, 200, 255, 359, 360];
const LONGEST_TITLE = 120;

function hintBy(forms: readonly RegExp[], words: string): Control | undefined {
  const form = forms.find((each) => each.test(words));
  const [, position, count = NaN] = form?.exec(words)?.map(Number) ?? [];
  if (position === undefined || position > count) return undefined;
  const namesImage = form === OF_IMAGE;
  const countsOthers = !namesImage && (says(words, 'setting') || says(words, 'volume') || SPAN.test(words));
  return countsOthers ? undefined : guess(position, count || undefined, namesImage);
}

/** "Taufen 1784, Bild 40", "Sida 40 (300)" and "Blatt 40 von 300". */
export function hintIn(words: string): Control | undefined {
  const alone = numberNamedIn(words);
  return alone
    ? guess(alone.position, alone.count, true)
    : hintBy([OF_IMAGE, OF_ANYTHING, IN_BRACKETS], words);
}

/** The same in all that a button or a field shows, where "40/300" is no call number. */
export const hintOn = (label: string): Control | undefined =>
  hintIn(plain(label).replace(/(\d) ?\/ ?/, '$1 / '));

const titleOf = ({ textContent }: Element): string => (textContent.length > LONGEST_TITLE ? '' : textContent);

/** A counter that opens a list or a field when it is clicked, or a link to this very page. */
export function hintOnButton(button: Element): Control[] {
  const leadsAway =
    button instanceof HTMLAnchorElement &&
    ![location.href, `${withoutFragment(location.href)}#`].includes(button.href);
  const said = leadsAway ? undefined : hintOn(titleOf(button));
  const isStep = (): boolean => says(nameOf(button), 'next') || says(nameOf(button), 'previous');
  return said && !isStep() && isShown(button) ? [said] : [];
}

/** "‹ 40 ›", "‹ Seite 40 ›" and "‹ 40 (300) ›", with the number in a field or not. */
function betweenSteps(roots: readonly ParentNode[]): Control[] {
  const steps = roots.flatMap(stepsIn).slice(0, 40);
  const leading = (by: number): Element[] =>
    steps.filter((step) => step.by === by).flatMap(({ button }) => around(button.parentElement, 3));
  const back = new Set(leading(-1));
  const bars = [...new Set(leading(1))].filter((bar) => back.has(bar) && isShown(bar));
  const innermost = bars.filter((bar) => !bars.some((inner) => inner !== bar && bar.contains(inner)));
  return innermost.flatMap((bar) => {
    const field = bar.querySelector<HTMLInputElement>('input:is([type=text], [type=number], :not([type]))');
    const shown = field ? field.value || field.placeholder : FIELD;
    const words = plain(wordsIn(bar)?.replace(FIELD, () => shown) ?? '');
    return words.includes(FIELD) ? [] : (hintBy([OF_IMAGE, WITH_COUNT, ALONE], words) ?? []);
  });
}

/** "Page 40" as a heading names the picture, while in a line it may cite an entry. Several name a list's entries. */
function inHeading(roots: readonly ParentNode[]): Control[] {
  const found = allOf('h1, h2, h3, h4, figcaption, [role=heading]', roots).flatMap((heading) => {
    const said = hintBy([OF_IMAGE, OF_PAGE], plain(titleOf(heading)));
    return said && isShown(heading) ? said : [];
  });
  return found.length > 2 ? [] : found;
}

function readSlider(slider: Element): Control[] {
  const [least, most, now] =
    slider instanceof HTMLInputElement
      ? [slider.min, slider.max, slider.value]
      : [slider.ariaValueMin, slider.ariaValueMax, slider.ariaValueNow];
  const [first, last, value] = [Number(least), Number(most), Number(now)];
  const name = around(slider, 2).map(nameOf).join(' ');
  const isNamed = says(name, 'image') || says(name, 'page') || says(name, 'counter');
  const isSetting = says(name, 'setting') || ENDS_OF_SETTINGS.includes(last);
  const isCounting =
    (first === 0 || first === 1) && [last, value].every(Number.isInteger) && first <= value && value <= last;
  if (!isNamed || isSetting || !isCounting || !isShown(slider)) return [];
  return [guess(value - first + 1, last - first + 1)];
}

/** The hints that are known by where they stand, or by their role. */
export const looseControls = (roots: readonly ParentNode[]): Control[] => [
  ...betweenSteps(roots),
  ...inHeading(roots),
  ...allOf('input[type=range], [role=slider]', roots).flatMap(readSlider),
];
