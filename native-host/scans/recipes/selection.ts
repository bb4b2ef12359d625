import { selectAll } from 'css-select';
import { isTag, isText } from 'domhandler';
import type { AnyNode, Element } from 'domhandler';
import { excerpt } from '../../../policy/words.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { isRecord } from '../../platform/json.ts';
import { Misfit } from './misfit.ts';
import type { Locator } from './recipe.ts';

/** A page or a piece of one. */
export type Piece = { html: AnyNode } | { json: unknown };

const INLINE = /^(?:a|abbr|b|em|font|i|mark|small|span|strong|sub|sup|u)$/;
const UNSEEN = /^(?:script|style)$/;

/** Keys with dots between them. A list stands for each of its items, unless a number picks one. */
function inJson(value: unknown, path: string): unknown[] {
  const keys = path.split(/[.[\]]/).filter((key) => !['', '$', '*'].includes(key));
  const under = (each: unknown, key: string): unknown[] => {
    if (Array.isArray(each))
      return /^\d+$/.test(key) ? [each[Number(key)]] : each.flatMap((item) => under(item, key));
    return isRecord(each) && Object.hasOwn(each, key) ? [each[key]] : [];
  };
  return keys.reduce((values, key) => values.flatMap((each) => under(each, key)), [value]).flat();
}

function inHtml(node: AnyNode, selector: string, key: string): Element[] {
  try {
    return selectAll<AnyNode, Element>(selector, node);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    throw new Misfit(`"${key}" has no CSS selector in "${selector}" (${messageOf(error).trim()})`);
  }
}

/** `key` is where the selector stands in the recipe. */
export function piecesIn(piece: Piece, selector: string, key: string): Piece[] {
  return 'json' in piece
    ? inJson(piece.json, selector).map((json) => ({ json }))
    : inHtml(piece.html, selector, key).map((html) => ({ html }));
}

function textOf(node: AnyNode, isOutermost = true): string {
  if (isText(node)) return node.data;
  if (!('children' in node) || (!isOutermost && isTag(node) && UNSEEN.test(node.name))) return '';
  const text = node.children.map((child) => textOf(child, false)).join('');
  return isTag(node) && INLINE.test(node.name) ? text : ` ${text} `;
}

function wholeText(piece: Piece, attribute: string | undefined): string | undefined {
  if ('json' in piece)
    return ['string', 'number'].includes(typeof piece.json) ? String(piece.json) : undefined;
  if (attribute === undefined) return textOf(piece.html);
  return isTag(piece.html) && Object.hasOwn(piece.html.attribs, attribute)
    ? piece.html.attribs[attribute]
    : undefined;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

function cut(text: string, { after, before }: Locator): string[] {
  const starts = after === undefined ? [text] : text.split(oneLine(after)).slice(1);
  if (before === undefined) return starts;
  return starts.flatMap((start) => {
    const end = start.indexOf(oneLine(before));
    return end === -1 ? [] : start.slice(0, end);
  });
}

export function chosenBy(piece: Piece, { select }: Locator, key: string): Piece[] {
  return select === undefined ? [piece] : piecesIn(piece, select, key);
}

/** The different texts that a locator finds, in the page's order. */
export function textsIn(piece: Piece, locator: Locator, key: string): string[] {
  const texts = chosenBy(piece, locator, key).flatMap((each) =>
    cut(oneLine(wholeText(each, locator.attribute) ?? ''), locator),
  );
  return [...new Set(texts.map((text) => text.trim()).filter(Boolean))];
}

export const quoted = (texts: string[]): string =>
  texts
    .slice(0, 3)
    .map((text) => `"${excerpt(text, 100)}"`)
    .join(', ') + (texts.length > 3 ? ' and more' : '');

/** Of several that differ, none is taken for the right one. */
export function onlyOne<Value extends string | number>(values: Value[], key: string): Value | undefined {
  const [value, ...others] = new Set(values);
  if (value === undefined || others.length === 0) return value;
  throw new Misfit(
    `"${key}" finds several values, ${quoted([value, ...others].map(String))}, and must find one`,
  );
}

export const textIn = (piece: Piece, locator: Locator, key: string): string | undefined =>
  onlyOne(textsIn(piece, locator, key), key);

export function numberIn(piece: Piece, locator: Locator, key: string): number | undefined {
  const numbers = textsIn(piece, locator, key).map((text) => {
    const digits = /^\D*(\d{1,6}|\d[ .,]\d{3})\D*$/.exec(text)?.[1];
    if (digits !== undefined) return Number(digits.replace(/\D/, ''));
    throw new Misfit(
      `"${key}" finds ${quoted([text])}, which is not one number; "after" and "before" cut it out`,
    );
  });
  return onlyOne(numbers, key);
}

function selectorOf({ name, attribs }: Element): string {
  const [style] = attribs.class?.trim().split(/\s+/) ?? [];
  return excerpt(style ? `${name}.${style}` : name, 60);
}

function withAttributes(element: Element): string {
  const named = Object.keys(element.attribs).filter((name) => /^(?:href|src|value|data-.*)$/.test(name));
  return excerpt(selectorOf(element) + named.map((name) => `[${name}]`).join(''), 100);
}

/** A picture with the two elements around it, of which one is mostly its entry. */
function surroundingsOf(picture: Element): string {
  const around = [picture.parent?.parent, picture.parent].filter((node) => node && isTag(node)) as Element[];
  return [...around.map(selectorOf), withAttributes(picture)].join(' > ');
}

function commonest(selectors: string[], most: number): string[] {
  const counts = new Map<string, number>();
  for (const selector of selectors) counts.set(selector, (counts.get(selector) ?? 0) + 1);
  const sorted = [...counts].sort(([, one], [, other]) => other - one);
  return sorted.slice(0, most).map(([selector, count]) => `${count} × ${selector}`);
}

/** What a piece has to choose from, for whoever mends the recipe. */
function outlineOf(piece: Piece): string {
  if ('json' in piece) {
    const [first] = [piece.json].flat();
    return isRecord(first)
      ? `its keys are ${excerpt(Object.keys(first).join(', '), 300)}`
      : `it is ${quoted([JSON.stringify(first ?? null)])}`;
  }
  const elements = [piece.html, ...inHtml(piece.html, '[href], [value], [class]', '')].filter(isTag);
  const list = [
    ...commonest(inHtml(piece.html, 'img', '').map(surroundingsOf), 2),
    ...commonest(elements.map(withAttributes), 8),
  ];
  return list.length === 0
    ? `it says ${quoted([oneLine(textOf(piece.html)).trim()])}`
    : `it has ${list.join(', ')}`;
}

/** `where` is what a message calls the piece. */
export function nothingAt(piece: Piece, locator: Locator, key: string, where = 'the page'): Misfit {
  const [chosen] = chosenBy(piece, locator, key);
  const text = chosen && oneLine(wholeText(chosen, locator.attribute) ?? '').trim();
  if (text && (locator.after ?? locator.before) !== undefined)
    return new Misfit(`"${key}" finds nothing between its "after" and "before" in ${quoted([text])}`);
  if (text) return new Misfit(`"${key}" finds ${quoted([text])} in ${where}, which is no web address`);
  return new Misfit(`"${key}" finds nothing in ${where}; ${outlineOf(chosen ?? piece)}`);
}
