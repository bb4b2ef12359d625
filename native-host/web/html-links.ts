import { MAX_ADDRESS_LENGTH } from '../../policy/address.ts';
import { attribute } from './html-tree.ts';
import type { Element } from './html-tree.ts';
import { withQueryIn } from './page-encoding.ts';

/** What a page's addresses depend on. */
export interface Origin {
  /** Undefined where it is no longer known. Relative links then stay relative. */
  base: string | undefined;
  encoding: string;
}

/** A script that does no more than open an address which it spells out. */
const OPENS =
  /\b(?:open\(|location(?:\.href)?\s?=|location\.(?:assign|replace)\()\s?(["'])([^"'\\]+)\1(?!\s*\+)/;
const REFRESH = /^\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|([^\s;,].*))/is;

/** Where a browser would go, if that is another page or a mail address. */
export function targetOf(href: string | undefined, { base, encoding }: Origin): string | undefined {
  const written = href?.trim();
  if (!written || written.startsWith('#') || written.length > MAX_ADDRESS_LENGTH) return undefined;
  const encoded = /^mailto:/i.test(written) ? written : withQueryIn(encoding, written);
  const target = URL.parse(encoded, base);
  if (target) return /^(?:https?|ftp|mailto):$/.test(target.protocol) ? target.href : undefined;
  return base === undefined ? encoded.replace(/[\t\r\n]/g, '').replaceAll(' ', '%20') : undefined;
}

/** Where a click on the element leads. Old catalogues open their scans in a window, by script. */
export function clickTarget(element: Element, origin: Origin): string | undefined {
  const href = element.tagName === 'a' || element.tagName === 'area' ? attribute(element, 'href') : undefined;
  const scripts = [attribute(element, 'onclick'), href && /^\s*javascript:/i.test(href) ? href : undefined];
  const opened = scripts.map((script) => script && OPENS.exec(script)?.[2]).find(Boolean);
  return targetOf(href, origin) ?? targetOf(opened, origin);
}

/** Where a `Refresh` header or its `<meta>` leads. */
export function refreshTarget(content: string | undefined, origin: Origin): string | undefined {
  return targetOf(
    REFRESH.exec(content ?? '')
      ?.slice(1)
      .find(Boolean),
    origin,
  );
}

/** In Markdown. The address is not changed for it, since some servers keep a session in brackets. */
export function link(words: string, target: string): string {
  const closesEarly = /[()]/.test(target.replace(/\([^()]*\)/g, ''));
  return `[${words}](${closesEarly ? `<${target}>` : target})`;
}
