import { fieldText, formHeading, formOf, optionLines } from './html-forms.ts';
import type { Form } from './html-forms.ts';
import { LINE, Lines, oneLine, PARAGRAPH, SPACE } from './html-lines.ts';
import { clickTarget, link, refreshTarget, targetOf } from './html-links.ts';
import type { Origin } from './html-links.ts';
import { cellText, rowText, tableText } from './html-tables.ts';
import type { TableReader } from './html-tables.ts';
import { attribute, childrenOf, findElement, parsePage, rawText } from './html-tree.ts';
import type { Element, Parent } from './html-tree.ts';

const UNSEEN = /^(?:script|style|link|title|template|canvas|datalist|colgroup|noembed)$/;
const PARAGRAPHS =
  /^(?:p|h[1-6]|hr|blockquote|dl|figure|fieldset|form|section|article|main|nav|header|footer)$/;
const LINES = /^(?:div|center|address|aside|li|dt|dd|caption|figcaption|legend|details|summary|marquee)$/;
const SET_APART = /^(?:label|button|input|textarea|img|svg)$/;
/** Bootstrap moves a title to one of the others. */
const TITLES = ['title', 'data-original-title', 'data-bs-title', 'data-bs-original-title'];
const FILE_NAME = /^\S+\.(?:png|gif|jpe?g|svg)$/i;
const DEEPEST_INDENT = 8;

/** What an element says beside its text, or in place of one. */
function titleOf(element: Element, text: string): string {
  const names = text === '' ? [...TITLES, 'aria-label'] : TITLES;
  const title = names.map((name) => oneLine(attribute(element, name) ?? '')).find(Boolean) ?? '';
  return text.toLowerCase().includes(title.toLowerCase()) ? '' : title;
}

function pictureWords(picture: Element): string {
  const title =
    picture.tagName === 'svg' ? findElement(picture, ({ tagName }) => tagName === 'title') : undefined;
  const words = oneLine(title ? rawText(title) : (attribute(picture, 'alt') ?? ''));
  return FILE_NAME.test(words) && titleOf(picture, '') ? '' : words;
}

/** A page may hold a key for sorting beside a date, and a tab that is closed holds content. */
function isHidden(element: Element): boolean {
  return attribute(element, 'hidden') !== undefined || /display\s?:/i.test(attribute(element, 'style') ?? '');
}

/** A word processor cuts words into bare spans. Any other element may be a field of a record. */
function isStyled(element: Element): boolean {
  return element.tagName !== 'span' || attribute(element, 'class') !== undefined;
}

function gapAround(element: Element): number {
  const { tagName } = element;
  if (PARAGRAPHS.test(tagName)) return PARAGRAPH;
  if (LINES.test(tagName)) return LINE;
  return SET_APART.test(tagName) || isHidden(element) ? SPACE : 0;
}

/** The cells of a row that is built of other elements than a table's. */
function cellsByRole(element: Element): Element[] | undefined {
  if (attribute(element, 'role') !== 'row') return undefined;
  const cells = childrenOf(element);
  const isCell = (cell: Element): boolean => /cell$|header$/.test(attribute(cell, 'role') ?? '');
  return cells.length > 1 && cells.some(isCell) ? cells : undefined;
}

/** The text that follows the 1 in `3<sup>1</sup>/<sub>2</sub>`. */
const STROKE = /^[/⁄]\d*(?: |$)/;

/** Writes one page's elements as text, in the order in which they are read. */
export class PageReader implements TableReader {
  private readonly numerators = new Set<Element>();
  /** The last that began. A form that is opened inside a table does not hold its fields. */
  private form: Form;
  private listDepth = 0;
  private inNoframes = false;
  private readonly origin: Origin;
  private readonly url: string | undefined;
  private allowance: number;

  constructor(origin: Origin, url: string | undefined, allowance: number) {
    this.origin = origin;
    this.url = url;
    this.allowance = allowance;
    this.form = { method: 'GET', encoding: origin.encoding };
  }

  spend(characters: number): void {
    this.allowance -= characters;
    if (this.allowance < 0) throw new RangeError('The text is many times as long as the page.');
  }

  textOf(elements: Element[]): string {
    const out = new Lines();
    for (const element of elements) this.element(element, out);
    return out.text();
  }

  private spent(text: string): string {
    this.spend(text.length);
    return text;
  }

  private children(parent: Parent, out = new Lines()): Lines {
    let before: Element | undefined;
    for (const [at, node] of parent.childNodes.entries()) {
      if ('tagName' in node) {
        const next = parent.childNodes[at + 1];
        if (node.tagName === 'sup' && next && 'value' in next && STROKE.test(next.value))
          this.numerators.add(node);
        if (before && (isStyled(before) || isStyled(node)) && node.tagName !== 'sup') out.seam();
        this.element(node, out);
        before = node;
      } else if ('value' in node) {
        out.write(node.value);
        before = undefined;
      }
    }
    return out;
  }

  private element(element: Element, out: Lines): void {
    if (UNSEEN.test(element.tagName) || this.embedded(element, out)) return;
    const gap = gapAround(element);
    out.gap(gap);
    const target = clickTarget(element, this.origin);
    if (target === undefined && !element.attrs.some(({ name }) => /title$|^aria-label$/.test(name)))
      this.content(element, out);
    else this.labelled(element, target, out);
    out.gap(gap);
  }

  /** An element with a title, or one that leads somewhere. */
  private labelled(element: Element, target: string | undefined, out: Lines): void {
    const inner = new Lines();
    this.content(element, inner);
    const text = inner.text();
    const title = this.spent(titleOf(element, text));
    const titled = (words: string): string => (words && title ? `${words} (${title})` : words || title);
    // An icon does not run into the words beside it.
    if (text === '' && (title || target)) inner.gap(SPACE);
    if (target === undefined) {
      // A part of the page has a title for those who cannot see it, which would end up in its last row.
      out.replace(inner, text.endsWith(' |') ? text : titled(text));
      return;
    }
    this.spend(target.length);
    // A link that was never closed may hold a whole table.
    if (/^\| |\]\(/m.test(text)) out.replace(inner, `${link(title || 'link', target)}\n${text}`);
    else {
      const [, marks = '', words = ''] = /^(#+ )?(.*)$/.exec(oneLine(text)) ?? [];
      out.replace(inner, marks + link(titled(words) || 'link', target));
    }
  }

  /** Another page inside this one, or one that it leads on to, becomes a link on a line of its own. */
  private embedded(element: Element, out: Lines): boolean {
    const { tagName } = element;
    let target: string | undefined;
    if (tagName === 'area') target = clickTarget(element, this.origin);
    else if (/^(?:i?frame|embed|object|audio|video|source)$/.test(tagName))
      target = targetOf(attribute(element, tagName === 'object' ? 'data' : 'src'), this.origin);
    else if (tagName !== 'meta') return false;
    else if (attribute(element, 'http-equiv')?.trim().toLowerCase() === 'refresh')
      target = refreshTarget(attribute(element, 'content'), this.origin);

    const names = ['title', 'alt', 'name'].map((name) => oneLine(attribute(element, name) ?? ''));
    const words = tagName === 'meta' ? 'This page leads on to another' : (names.find(Boolean) ?? tagName);
    if (target) out.put(this.spent(link(words, target)), LINE);
    if (tagName !== 'iframe') this.children(element, out);
    return true;
  }

  private content(element: Element, out: Lines): void {
    const { tagName } = element;
    switch (tagName) {
      case 'br':
        out.lineBreak();
        break;
      case 'img':
      case 'svg':
        out.put(pictureWords(element));
        break;
      case 'table':
        out.put(tableText(element, this), PARAGRAPH);
        break;
      case 'ul':
      case 'ol':
      case 'menu':
      case 'dir':
        this.list(element, out);
        break;
      case 'li':
        this.item(element, '- ', out);
        break;
      case 'dd':
        this.item(element, ': ', out);
        break;
      case 'pre':
      case 'xmp':
      case 'listing':
      case 'plaintext':
        out.put(this.preformatted(element).replace(/^\n+/, '').trimEnd(), PARAGRAPH);
        break;
      case 'noframes':
        this.noframes(element, out);
        break;
      case 'form':
        this.form = formOf(element, this.origin);
        out.put(this.spent(formHeading(element, this.form, this.origin, this.url)), LINE);
        this.children(element, out);
        break;
      case 'input':
      case 'textarea':
      case 'button':
        out.put(fieldText(element, this.form, tagName === 'button' ? this.words(element) : ''));
        break;
      case 'select':
        for (const line of optionLines(element, this.form, this.origin)) out.put(this.spent(line), LINE);
        break;
      default:
        this.prose(element, out);
    }
  }

  private words(element: Element): string {
    return oneLine(this.children(element).text());
  }

  private prose(element: Element, out: Lines): void {
    const { tagName } = element;
    const cells = cellsByRole(element);
    if (cells) out.put(rowText(cells.map((cell) => cellText(this.textOf([cell])))), LINE);
    else if (/^(?:h[1-6]|del|sup)$/.test(tagName)) this.marked(element, out);
    else this.children(element, out);
  }

  private marked(element: Element, out: Lines): void {
    const { tagName } = element;
    const inner = this.children(element);
    const text = inner.text();
    if (text === '' || /^\| /m.test(text)) out.replace(inner, text);
    else if (tagName === 'del') out.replace(inner, `~~${text}~~`);
    // Neither the number of a footnote nor the top of a fraction must lengthen a year.
    else if (tagName === 'sup')
      out.replace(
        inner,
        /^\d\d/.test(out.last() + text) ? (this.numerators.has(element) ? ' ' : '^') + text : text,
      );
    else out.put(`${'#'.repeat(Number(tagName[1]))} ${text}`);
  }

  private item(element: Element, mark: string, out: Lines): void {
    const indent = ++this.listDepth > DEEPEST_INDENT ? '' : '  ';
    const text = this.children(element).text();
    this.listDepth--;
    if (text !== '' || mark !== '- ') out.put((mark + text.replace(/\n+/g, `\n${indent}`)).trimEnd(), LINE);
  }

  private list(list: Element, out: Lines): void {
    const gap = this.listDepth > 0 ? LINE : PARAGRAPH;
    const numberIn = (element: Element, name: string, otherwise: number): number => {
      const number = parseInt(attribute(element, name) ?? '', 10);
      return Number.isSafeInteger(number) ? number : otherwise;
    };
    out.gap(gap);
    let number = numberIn(list, 'start', 1);
    for (const node of list.childNodes) {
      if (list.tagName !== 'ol' || !('tagName' in node) || node.tagName !== 'li') {
        this.children({ ...list, childNodes: [node] }, out);
        continue;
      }
      number = numberIn(node, 'value', number);
      this.item({ ...list, childNodes: [{ ...node, tagName: 'div' }] }, `${number++}. `, out);
    }
    out.gap(gap);
  }

  /** Indexes were often typed in columns, which only their spaces keep. */
  private preformatted(parent: Element): string {
    const pieces = parent.childNodes.map((node) => {
      if (!('tagName' in node)) return 'value' in node ? node.value.replaceAll('\u00a0', ' ') : '';
      if (/^(?:br|hr)$/.test(node.tagName)) return '\n';
      if (/^(?:p|div|pre)$/.test(node.tagName)) return `\n${this.preformatted(node)}\n`;
      const isPlain = /^(?:span|a)$/.test(node.tagName) && !clickTarget(node, this.origin);
      if (isPlain) return this.preformatted(node);
      const inner = new Lines();
      this.element(node, inner);
      return inner.after >= LINE ? `\n${inner.text()}\n` : inner.text();
    });
    return pieces.join('');
  }

  /** A parser leaves what stands in for frames unparsed. */
  private noframes(element: Element, out: Lines): void {
    if (this.inNoframes) return;
    this.inNoframes = true;
    out.put(this.textOf(childrenOf(parsePage(rawText(element)))), PARAGRAPH);
    this.inNoframes = false;
  }
}
