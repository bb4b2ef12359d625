import { runInNewContext } from 'node:vm';
import Turndown from 'turndown';

/** The work grows with the depth of the nesting, which a page may choose. */
const TIMEOUT_MS = 10_000;

/** These say nothing in plain text, and old pages open them by the thousand without closing one. */
const STYLE_TAGS = /<\/?(?:font|b|i|u|em|strong|big|small|nobr|noscript|noframes)(?=[\s/>])[^<>]*>/gi;
const UNSEEN = /^(?:script|style|template|svg|canvas|object|datalist)$/i;

interface PageText {
  title: string;
  text: string;
  /** False where only the start of the page was read. */
  whole: boolean;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function convert(html: string, url: string | undefined): Omit<PageText, 'whole'> {
  let base: string | undefined;
  let title = '';
  const targetOf = (href: string | null | undefined): string | undefined => {
    if (!href || href.startsWith('#')) return undefined;
    const target = URL.parse(href, base ?? url);
    if (target ? !/^(?:https?|mailto):$/.test(target.protocol) : url !== undefined) return undefined;
    return (target?.href ?? href).replaceAll('(', '%28').replaceAll(')', '%29');
  };
  const link = (words: string, href: string | null | undefined): string | undefined => {
    const target = targetOf(href);
    return target && `[${oneLine(words)}](${target})`;
  };
  const embedded = (node: HTMLElement, name: string): string => {
    const words = node.getAttribute('title') ?? node.getAttribute('alt') ?? name;
    return `\n${link(words, node.getAttribute('src') ?? node.getAttribute('href')) ?? ''}\n`;
  };
  const cell = (content: string, node: HTMLElement): string =>
    (node.previousElementSibling ? ' | ' : '') +
    // A cell that lays out a page keeps its lines.
    (/\n(?:- |#)| \| /.test(content) ? content : oneLine(content));

  const rules: Record<string, (content: string, node: HTMLElement) => string> = {
    TITLE: (content) => ((title += content), ''),
    BASE: (_, node) => ((base ??= targetOf(node.getAttribute('href'))), ''),
    A: (content, node) => link(content, node.getAttribute('href')) ?? content,
    IMG: (_, node) => node.getAttribute('alt')?.replace(/.+/s, ' $& ') ?? '',
    IFRAME: (_, node) => embedded(node, 'iframe'),
    EMBED: (_, node) => embedded(node, 'frame'),
    AREA: (_, node) => embedded(node, 'area'),
    META(_, node) {
      if (node.getAttribute('http-equiv')?.toLowerCase() !== 'refresh') return '';
      const href = /url=["']?([^"']+)/i.exec(node.getAttribute('content') ?? '')?.[1];
      return link('This page leads on to another', href) ?? '';
    },
    LI: (content) => `\n- ${content.trim()}\n`,
    OPTION: (content) => `\n${content}\n`,
    TR: (content) => `\n${content}\n`,
    TD: cell,
    TH: cell,
  };
  const turndown = new Turndown({ headingStyle: 'atx', br: '' });
  turndown.escape = (text) => text.replaceAll('\u00a0', ' ');
  turndown.remove((node) => UNSEEN.test(node.nodeName));
  for (const [name, replacement] of Object.entries(rules))
    turndown.addRule(name, { filter: (node) => node.nodeName === name, replacement });
  // Turndown needs a body. The `<wbr>` keeps a frameset from replacing it, and a body drops its frames.
  const text = turndown.turndown(`<wbr>${html.replace(STYLE_TAGS, '').replace(/<frame(?=\s)/gi, '<embed')}`);
  return { title: oneLine(title), text: text.trim() };
}

/**
 * The page as text, with its links and tables: in a catalogue, those are the content. Without its
 * address, relative links stay as they are written.
 */
export function htmlText(html: string, url: string | undefined): PageText {
  try {
    const work = (): PageText => ({ ...convert(html, url), whole: true });
    return runInNewContext('work()', { work }, { timeout: TIMEOUT_MS }) as PageText;
  } catch (error) {
    // Out of time or of stack: a shorter start may still be read.
    if (html.length < 1000) throw error;
    return { ...htmlText(html.slice(0, html.length / 4), url), whole: false };
  }
}
