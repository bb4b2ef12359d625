import { runInNewContext } from 'node:vm';
import { oneLine } from './html-lines.ts';
import { targetOf } from './html-links.ts';
import { PageReader } from './html-reader.ts';
import { attribute, childrenOf, findElement, parsePage, rawText } from './html-tree.ts';

/** For markup that is made to keep a parser busy. */
const TIMEOUT_MS = 30_000;
/** Spanned cells and absolute links repeat what a page says once. They may add so many characters. */
const ALLOWANCE = { least: 2_000_000, perCharacter: 8 };

interface PageText {
  title: string;
  text: string;
  /** False where only the start of the page was read. */
  whole: boolean;
}

function convert(html: string, url: string | undefined, encoding: string): Omit<PageText, 'whole'> {
  const page = parsePage(html);
  const base = findElement(page, (each) => each.tagName === 'base' && attribute(each, 'href') !== undefined);
  const named = base && targetOf(attribute(base, 'href'), { base: url, encoding });
  const origin = { base: named && /^https?:/.test(named) ? named : url, encoding };
  const title = findElement(page, (each) => each.tagName === 'title' && !each.namespaceURI.endsWith('svg'));
  const reader = new PageReader(origin, url, ALLOWANCE.least + ALLOWANCE.perCharacter * html.length);
  return {
    title: title ? oneLine(rawText(title)).normalize() : '',
    text: reader.textOf(childrenOf(page)).normalize(),
  };
}

/**
 * The page as text, with its links, tables and forms: in a catalogue, those are the content. Without its
 * address, relative links stay relative. `encoding` is the page's own, in which its queries are sent.
 */
export function htmlText(html: string, url: string | undefined, encoding = 'utf-8'): PageText {
  try {
    const work = (): PageText => ({ ...convert(html, url, encoding), whole: true });
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as PageText;
  } catch (error) {
    // Past one of its limits: a shorter start may still be read.
    if (html.length < 100) throw error;
    return { ...htmlText(html.slice(0, html.length / 4), url, encoding), whole: false };
  }
}
