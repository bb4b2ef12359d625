import { render } from 'dom-serializer';
import { Element, Text } from 'domhandler';

/** What is left out stands as `false`, `null` or `undefined`. */
export type Content = Element | string | false | null | undefined | Content[];

/** XML has no way to write these. */
// eslint-disable-next-line no-control-regex -- they are what is sought
const UNWRITABLE = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

export const writable = (text: string): string => text.replace(UNWRITABLE, ' ');

function nodesOf(content: Content): (Element | Text)[] {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  if (!content) return [];
  return [typeof content === 'string' ? new Text(writable(content)) : content];
}

export function el(
  name: string,
  attributes: Record<string, string | number | null | undefined> = {},
  ...content: Content[]
): Element {
  const given = Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined ? [] : [[key, writable(String(value))] as const],
  );
  const element = new Element(name, Object.fromEntries(given), nodesOf(content));
  for (const child of element.children) child.parent = element;
  return element;
}

export const asXml = (element: Element): string => render(element, { xmlMode: true });
export const asHtml = (content: Content): string => render(nodesOf(content), { encodeEntities: 'utf8' });

/** Text with its line breaks. */
export const withBreaks = (text: string): Content =>
  text.split('\n').map((line, at) => [at > 0 && el('br'), line]);
