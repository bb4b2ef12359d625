import { allOf } from '../layout.ts';
import { bareNumber, control, FIRST_YEAR, guess, WEIGHTS } from './control.ts';
import type { Control } from './control.ts';
import { hintOn } from './hints.ts';
import { sendKey } from './keys.ts';
import { around, FIELD, isShown, wordsIn } from './wording.ts';
import { nameOf, plain, says } from './words.ts';

const FIELDS = 'input:is([type=text], [type=number], [type=tel], :not([type])), [role=spinbutton]';
/** A slash, a bar, or the word for "of" in any language, then the count, and perhaps what it counts. */
const COUNT_AFTER = /^ ?\(?(?:[/|]|\p{L}{1,6}) ?(\d{1,5})(?![\d%]| %) ?(\p{L}*)/u;
/** A larger limit was set only to have one. */
const NO_LIMIT = /^(?:9{3,}|10{3,})$/;

/** The words on either side of a field, from the first element around it that has a count after it. */
function wordsBeside(field: Element): { before: string; after: string; count: number | undefined } {
  let before = '';
  for (const holder of around(field.parentElement, 4)) {
    const pieces = wordsIn(holder)?.split(FIELD);
    if (!pieces) break;
    const at = [...holder.querySelectorAll('input:not([type=hidden]), select, [role=spinbutton]')].indexOf(
      field,
    );
    // In "Bild 4 [   ]", the word belongs to the number.
    before ||= pieces[at]?.replace(/^.*\d/, '').trim().split(' ').slice(-2).join(' ') ?? '';
    const [, count, after = ''] = COUNT_AFTER.exec(plain(pieces[at + 1] ?? '')) ?? [];
    if (count !== undefined) return { before, after, count: Number(count) };
  }
  return { before, after: '', count: undefined };
}

/** As a reader does it: the number, then Enter. */
function enter(field: HTMLInputElement, position: number): void {
  // React heeds only a value that has passed by its own setter on the element.
  Reflect.set(HTMLInputElement.prototype, 'value', String(position), field);
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  const isFree = sendKey(field, 'keydown', 'Enter') && sendKey(field, 'keypress', 'Enter');
  field.dispatchEvent(new Event('change', { bubbles: true }));
  if (isFree && field.isConnected) field.form?.requestSubmit();
  sendKey(field, 'keyup', 'Enter');
}

const shownIn = (field: HTMLElement): string =>
  field instanceof HTMLInputElement
    ? field.value || field.placeholder
    : (field.ariaValueNow ?? field.textContent);

function read(field: HTMLElement, isOnlyNumber: boolean): Control[] {
  const input = field instanceof HTMLInputElement ? field : undefined;
  const shown = shownIn(field);
  const position = bareNumber(shown);
  if (!(position > 0)) return [hintOn(shown) ?? []].flat();
  const beside = wordsBeside(field);
  const name = `${nameOf(field)} ${beside.before}`;
  const [ofImages, ofPages] = [says(name, 'image'), says(name, 'page')];
  if (says(name, 'setting') || shown.includes('%')) return [];
  if (!ofImages && !ofPages && beside.count === undefined)
    return isOnlyNumber && position < FIRST_YEAR && !says(name, 'volume') ? [guess(position, undefined)] : [];

  const limit = field.getAttribute('max') ?? field.ariaValueMax ?? '';
  const count = beside.count ?? (NO_LIMIT.test(limit) ? undefined : Number(limit) || undefined);
  if (position > (count ?? Infinity)) return [];
  // With no count, a field for the page may hold the number that is written on it.
  const weight = ofImages ? WEIGHTS.image : count === undefined ? WEIGHTS.hint : WEIGHTS.counted;
  // A placeholder may be only an example.
  if (input?.value === '') return [guess(position, count)];
  const canType = input && !input.readOnly && !input.disabled;
  return [
    control({
      position,
      count,
      weight,
      mayBeLabel: !ofImages && !says(beside.after, 'image') && (ofPages || says(beside.after, 'page')),
      wayTo: (to) => (canType ? { go: () => enter(input, to) } : undefined),
    }),
  ];
}

/** Number fields and spin buttons. One with no name is a hint, unless it is one of a form's many. */
export function fields(roots: readonly ParentNode[]): Control[] {
  const filled = allOf<HTMLElement>(FIELDS, roots).filter(
    (field) => /\d/.test(shownIn(field)) && isShown(field),
  );
  return filled.flatMap((field) => read(field, filled.length === 1));
}
