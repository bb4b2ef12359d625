import { allOf } from '../layout.ts';
import { bareNumber, control, guess, WEIGHTS } from './control.ts';
import type { Control } from './control.ts';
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

function read(field: HTMLElement): Control[] {
  const input = field instanceof HTMLInputElement ? field : undefined;
  const isEmpty = input?.value === '';
  const shown = isEmpty ? input.placeholder : (input?.value ?? field.ariaValueNow ?? field.textContent);
  const position = bareNumber(shown);
  if (!(position > 0) || !isShown(field)) return [];
  const beside = wordsBeside(field);
  const name = `${nameOf(field)} ${beside.before}`;
  const [ofImages, ofPages] = [says(name, 'image'), says(name, 'page')];
  if (says(name, 'setting') || !(ofImages || ofPages || beside.count !== undefined)) return [];

  const limit = field.getAttribute('max') ?? field.ariaValueMax ?? '';
  const count = beside.count ?? (NO_LIMIT.test(limit) ? undefined : Number(limit) || undefined);
  if (position > (count ?? Infinity)) return [];
  // With no count, a field for the page may hold the number that is written on it.
  const weight = ofImages ? WEIGHTS.image : count === undefined ? WEIGHTS.hint : WEIGHTS.counted;
  // A placeholder may be only an example.
  if (isEmpty) return [guess(position, count)];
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

/** Number fields and spin buttons. */
export const fields = (roots: readonly ParentNode[]): Control[] =>
  allOf<HTMLElement>(FIELDS, roots).flatMap(read);
