import { html, Parser, Token } from 'parse5';
import type { DefaultTreeAdapterMap, DefaultTreeAdapterTypes } from 'parse5';

export type Element = DefaultTreeAdapterTypes.Element;
export type Parent = DefaultTreeAdapterTypes.ParentNode;

/** The parser's work for each tag grows with the depth. Past this one, unclosed wrappers become neighbours. */
const DEEP = 200;
/** Past this one, all elements do. */
const DEEPEST = 400;
/** Each takes about a kilobyte of memory. */
const MOST_ELEMENTS = 1_000_000;
const HAS_OWN_PARTS = /^(?:table|t[rdh]|tbody|thead|tfoot|caption|colgroup|a|select|optgroup|option|svg)$/;

/** Old pages open these by the thousand without closing one, and a parser reopens each in every paragraph. */
const STYLE = /^(?:font|b|i|u|em|strong|big|small|nobr|code|tt)$/;
const STRUCK = /^(?:s|strike)$/;
const SAYS_SOMETHING = /title$|^(?:aria-label|onclick|class)$/;

function renamed(token: Token.TagToken, tagName: string): Token.TagToken {
  return Object.assign(token, { tagName, tagID: html.getTagID(tagName) });
}

/** A style tag that is kept, such as an icon, becomes an ordinary element. */
function plain(token: Token.TagToken): Token.TagToken {
  if (STRUCK.test(token.tagName)) return renamed(token, 'del');
  return STYLE.test(token.tagName) ? renamed(token, `x-${token.tagName}`) : token;
}

class FlatParser extends Parser<DefaultTreeAdapterMap> {
  private elements = 0;

  override onStartTag(token: Token.TagToken): void {
    if (STYLE.test(token.tagName) && !token.attrs.some(({ name }) => SAYS_SOMETHING.test(name))) return;
    if (++this.elements > MOST_ELEMENTS) throw new RangeError('The page has too many elements.');
    const { stackTop, current } = this.openElements;
    const open = current?.nodeName ?? '';
    if (stackTop >= (HAS_OWN_PARTS.test(open) ? DEEPEST : DEEP))
      super.onEndTag(
        renamed({ ...token, type: Token.TokenType.END_TAG, attrs: [], selfClosing: false }, open),
      );
    super.onStartTag(plain(token));
  }

  override onEndTag(token: Token.TagToken): void {
    super.onEndTag(plain(token));
  }
}

/** The page as a browser without scripts builds it, but of a bounded depth and without style tags. */
export function parsePage(source: string): Parent {
  return FlatParser.parse<DefaultTreeAdapterMap>(source, { scriptingEnabled: false });
}

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((each) => each.name === name)?.value;
}

export function childrenOf(parent: Parent): Element[] {
  return parent.childNodes.filter((node) => 'tagName' in node);
}

/** The first one below `parent`. */
export function findElement(parent: Parent, isWanted: (element: Element) => boolean): Element | undefined {
  for (const node of parent.childNodes) {
    const found = 'tagName' in node && (isWanted(node) ? node : findElement(node, isWanted));
    if (found) return found;
  }
  return undefined;
}

/** The characters below an element, as they are written. */
export function rawText(parent: Parent): string {
  return parent.childNodes
    .map((node) => ('value' in node ? node.value : 'tagName' in node ? rawText(node) : ''))
    .join('');
}
