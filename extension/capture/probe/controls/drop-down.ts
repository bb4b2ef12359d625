import { allOf } from '../layout.ts';
import { bareNumber, control, FIRST_YEAR, guess, startOfRun, WEIGHTS } from './control.ts';
import type { Control } from './control.ts';
import { numberIn } from './numbering.ts';
import { isShown } from './wording.ts';
import { numberNamedIn, nameOf, says } from './words.ts';

/** A zoom or the months have no more steps than this. */
const LONGEST_SETTING = 12;

/** It is not one of the fields of a search. */
const isAlone = ({ form }: HTMLSelectElement): boolean =>
  (form?.querySelectorAll('select, input:is([type=text], [type=search], :not([type]))').length ?? 1) === 1;

/** A list with no name that counts from 1. */
function weightUnnamed(list: HTMLSelectElement, numbers: number[]): number | undefined {
  if (startOfRun(numbers) !== 1 || !isAlone(list)) return undefined;
  return numbers.length > LONGEST_SETTING ? WEIGHTS.list : WEIGHTS.hint;
}

const stepsOf = (numbers: number[]): number[] =>
  numbers.slice(1).map((number, at) => number - (numbers[at] ?? NaN));

/** Unlike years, or the steps of a zoom. */
const isCounting = (numbers: number[]): boolean =>
  (numbers[0] ?? NaN) < FIRST_YEAR &&
  2 * stepsOf(numbers).filter((step) => step === 1).length >= numbers.length - 1;

/** The numbers rise, but leave some out or begin late, so an entry's place is not its number. */
const skipsSome = (numbers: number[]): boolean =>
  stepsOf(numbers).every((step) => step > 0) && (startOfRun(numbers) ?? Infinity) > 1;

function read(list: HTMLSelectElement): Control[] {
  // "Go to…" heads many a list, and is no image.
  const options = [...list.options].filter(
    ({ text, value, disabled }, at) => at > 0 || /\d/.test(text) || !(disabled || /^(?:|-1)$/.test(value)),
  );
  if (options.length < 2 || says(nameOf(list), 'setting')) return [];
  if (options.filter(({ text }) => /\d/.test(text)).length < options.length * 0.6) return [];
  const numbers = options.map(({ text }) => numberIn(text));
  if (options.every(({ text }) => bareNumber(text) >= 0) && !isCounting(numbers)) return [];

  const name = `${nameOf(list)} ${options.at(-1)?.text ?? ''}`;
  const named = says(name, 'image') ? WEIGHTS.image : says(name, 'page') ? WEIGHTS.counted : undefined;
  const index = options.findIndex(({ selected }) => selected);
  // A list that begins at "Bild 41" is a stretch of the book.
  const first = startOfRun(options.map(({ text }) => numberNamedIn(text)?.position ?? NaN));
  if (first === undefined && isCounting(numbers) && skipsSome(numbers))
    return (named ?? isAlone(list)) ? [guess(numbers[index] ?? 0, undefined, named === WEIGHTS.image)] : [];

  const weight = named ?? weightUnnamed(list, numbers);
  if (weight === undefined) return [];
  const before = Math.max(0, (first ?? 1) - 1);
  const said = control({
    position: index < 0 ? 0 : before + index + 1,
    count: before === 0 ? options.length : undefined,
    weight,
    mayBeLabel: weight === WEIGHTS.hint,
    label: (position) => options[position - before - 1]?.text ?? '',
    wayTo(position) {
      const option = options[position - before - 1];
      const go = (): void => {
        list.selectedIndex = option?.index ?? -1;
        const isScripted = list.hasAttribute('onchange');
        for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
        // A list that nothing but its form's button heeds.
        const button = list.form?.querySelector<HTMLElement>(
          ':is(button, input):is([type=submit], :not([type]):not(input))',
        );
        if (!isScripted && list.form?.querySelectorAll('select').length === 1) button?.click();
      };
      return option && !option.disabled ? { go } : undefined;
    },
  });
  return [said];
}

const MENU_BUTTON = '[aria-haspopup], [role=combobox], [data-toggle=dropdown], [data-bs-toggle=dropdown]';

/** A list that a script makes shows only its choice, on a button. */
function readButton({ textContent, previousSibling, previousElementSibling }: Element): Control[] {
  const named = [null, previousSibling, previousElementSibling]
    .map((label) => numberNamedIn(`${label?.textContent ?? ''} ${textContent}`.slice(0, 200)))
    .find(Boolean);
  return named ? [control({ ...named, weight: WEIGHTS.hint, namesImage: true })] : [];
}

/** Lists from which a reader picks the image. Scripts that restyle one hide it, so hidden ones count. */
export function dropDowns(roots: readonly ParentNode[]): Control[] {
  const buttons = allOf(MENU_BUTTON, roots).filter(isShown).flatMap(readButton);
  // Many such buttons are the menus of thumbnails.
  return [...allOf<HTMLSelectElement>('select', roots).flatMap(read), ...(buttons.length > 2 ? [] : buttons)];
}
