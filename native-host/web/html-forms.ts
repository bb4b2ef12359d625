import { isEncoding } from '../platform/text.ts';
import { oneLine } from './html-lines.ts';
import { link, targetOf } from './html-links.ts';
import type { Origin } from './html-links.ts';
import { attribute, childrenOf, rawText } from './html-tree.ts';
import type { Element } from './html-tree.ts';
import { fieldIn, sendingEncoding } from './page-encoding.ts';

/** How the fields of a form are sent. */
export interface Form {
  method: 'GET' | 'POST';
  encoding: string;
}

/** The value of an option in a menu that leads to other pages. */
const PAGE = /^(?:https?:\/\/|\.{0,2}\/\w|[\w/-]+\.(?:s?html?|php\d?|aspx?|jsp|cgi)(?:\?|$))/i;

const has = (element: Element, name: string): boolean => attribute(element, name) !== undefined;

export function formOf(element: Element, origin: Origin): Form {
  const accepted = attribute(element, 'accept-charset')
    ?.split(/[\s,]+/, 5)
    .find(isEncoding);
  return {
    method: attribute(element, 'method')?.trim().toLowerCase() === 'post' ? 'POST' : 'GET',
    encoding: sendingEncoding(accepted ?? origin.encoding),
  };
}

/** A form without an action goes to the page itself. The fields of a GET replace the query. */
export function formHeading(element: Element, form: Form, origin: Origin, url: string | undefined): string {
  const written = attribute(element, 'action')?.trim() ?? '';
  const action = /^(?:#|$)/.test(written) ? url : targetOf(written, origin);
  const target = action?.replace(form.method === 'GET' ? /[?#].*/ : /#.*/, '');
  const encoding = form.encoding === 'utf-8' ? '' : `, in ${form.encoding}`;
  return `{form: ${form.method}${target ? ` ${target}` : ''}${encoding}}`;
}

/** Words, and beside them the pair that is ready to go into a query. */
function field(
  words: string,
  name: string | undefined,
  value: string,
  form: Form,
  ...marks: string[]
): string {
  if (!name) return words;
  const pair = `${fieldIn(form.encoding, name)}=${fieldIn(form.encoding, value)}`;
  return `${words} {${[pair, ...marks].join(', ')}}`.trim();
}

/** For `input`, `textarea` and `button`. `shown` is what a button says. */
export function fieldText(element: Element, form: Form, shown = ''): string {
  const name = attribute(element, 'name');
  const type = attribute(element, 'type')?.trim().toLowerCase() ?? 'text';
  const given = element.tagName === 'textarea' ? rawText(element) : attribute(element, 'value');
  const value = given ?? '';
  if (element.tagName === 'button') return field(shown, name, value, form, 'button');
  switch (type) {
    case 'hidden':
      // strom sends no POST, and its hidden fields are often many kilobytes of state.
      return form.method === 'GET' ? field('', name, value, form, 'hidden') : '';
    case 'checkbox':
    case 'radio': {
      const state = has(element, 'checked') ? 'chosen' : 'not chosen';
      return name ? field('', name, given ?? 'on', form, state) : `{${state}}`;
    }
    case 'submit':
      return field(oneLine(value), name, value, form, 'button');
    case 'image':
      return oneLine(attribute(element, 'alt') ?? value);
    case 'button':
    case 'reset':
      return oneLine(value);
    case 'password':
    case 'file':
      return field('', name, '', form, type);
    default: {
      const hint = oneLine(attribute(element, 'placeholder') ?? '');
      return field(oneLine(value) || (hint && name ? `(${hint})` : ''), name, value, form);
    }
  }
}

/** A line for each option of a `select`, and for the label of each group. */
export function* optionLines(
  select: Element,
  form: Form,
  origin: Origin,
  within = select,
): Generator<string> {
  const name = attribute(select, 'name');
  for (const element of childrenOf(within)) {
    const label = oneLine(attribute(element, 'label') ?? '');
    if (element.tagName !== 'option') {
      if (label) yield `${label}:`;
      yield* optionLines(select, form, origin, element);
      continue;
    }
    const text = oneLine(rawText(element));
    const [words, value] = [label || text, attribute(element, 'value') ?? text];
    const marks = [
      ...(has(element, 'selected') ? ['chosen'] : []),
      ...(has(element, 'disabled') ? ['disabled'] : []),
    ];
    const target =
      (!name || has(select, 'onchange')) && PAGE.test(value) ? targetOf(value, origin) : undefined;
    // A script reads a menu that has no name, so its values are in no query.
    const unsent = [...(value === text ? [] : [oneLine(value)]), ...marks].filter(Boolean).join(', ');
    if (name && !target) yield field(words, name, value, form, ...marks);
    else if (target) yield link(words, target) + (marks.length > 0 ? ` {${marks.join(', ')}}` : '');
    else yield unsent ? `${words} {${unsent}}` : words;
  }
}
