import { Parser } from 'htmlparser2';

const words = (list: string): Set<string> => new Set(list.split(' '));

const UNSEEN = words('script style template svg canvas object datalist');
const PARAGRAPHS = words('p h1 h2 h3 h4 h5 h6 table ul ol dl pre blockquote form figure hr');
const LINES = words(
  'div br li tr dt dd caption section article header footer nav main aside address fieldset center summary option',
);

/** The parser's work grows with the depth of the nesting, which a page may choose. */
const PATIENCE_MS = 10_000;
const SLICE = 16_384;

interface PageText {
  title: string;
  text: string;
  /** False where reading was given up. */
  whole: boolean;
}

/** Collects lines, with table cells side by side. */
class Lines {
  readonly #lines: string[] = [];
  #line = '';
  #atSpace = true;

  add(text: string, keepSpaces = false): void {
    const spaced = keepSpaces ? text : text.replace(/\s+/g, ' ');
    const added = this.#atSpace && !keepSpaces ? spaced.trimStart() : spaced;
    if (added !== '') this.#atSpace = added.endsWith(' ');
    this.#line += added;
  }

  end(paragraph: boolean): void {
    if (this.#line.trim() !== '') this.#lines.push(this.#line.trimEnd());
    if (paragraph && this.#lines.at(-1)) this.#lines.push('');
    this.#line = '';
    this.#atSpace = true;
  }

  toString(): string {
    return [...this.#lines, this.#line].join('\n').trim();
  }
}

/** The whole page as text, with its links and tables: in a catalogue, those are the content. */
export function htmlText(html: string, url: string): PageText {
  const lines = new Lines();
  let base: string | undefined;
  let title: string | undefined;
  let link: string | undefined;
  let cellsInRow = 0;
  const inside = { unseen: 0, title: 0, pre: 0, cell: 0 };

  const absolute = (href: string | undefined): string | undefined => {
    if (!href || href.startsWith('#') || !URL.canParse(href, base ?? url)) return undefined;
    const target = new URL(href, base ?? url);
    if (!/^(?:https?|mailto):$/.test(target.protocol)) return undefined;
    return target.href.replaceAll('(', '%28').replaceAll(')', '%29');
  };
  const endLink = (): void => {
    if (link !== undefined) lines.add(`](${link})`);
    link = undefined;
  };
  const edge = (name: string, step: 1 | -1): void => {
    if (UNSEEN.has(name)) inside.unseen += step;
    if (name === 'title' || name === 'pre') inside[name] += step;
    if (name === 'td' || name === 'th') inside.cell += step;
    if (!PARAGRAPHS.has(name) && !LINES.has(name)) return;
    const runsOn = link !== undefined || (inside.cell > 0 && ['p', 'div', 'br'].includes(name));
    if (runsOn) lines.add(' ');
    else lines.end(PARAGRAPHS.has(name));
  };
  const open = (name: string, attributes: Record<string, string | undefined>): void => {
    edge(name, 1);
    if (inside.unseen > 0) return;
    if (name === 'base') base ??= absolute(attributes.href);
    else if (/^h[1-6]$/.test(name) && link === undefined) lines.add(`${'#'.repeat(Number(name[1]))} `);
    else if (name === 'li') lines.add('- ');
    else if (name === 'tr') cellsInRow = 0;
    else if ((name === 'td' || name === 'th') && cellsInRow++ > 0) lines.add(' | ');
    else if (name === 'img' && attributes.alt) lines.add(` ${attributes.alt} `);
    else if (name === 'a') {
      endLink();
      link = absolute(attributes.href);
      if (link !== undefined) lines.add('[');
    } else if (name === 'frame' || name === 'iframe' || name === 'area') {
      const target = absolute(attributes.src ?? attributes.href);
      if (target) lines.add(` [${attributes.title ?? attributes.alt ?? name}](${target}) `);
    } else if (name === 'meta' && attributes['http-equiv']?.toLowerCase() === 'refresh') {
      const target = absolute(/url=["']?([^"']+)/i.exec(attributes.content ?? '')?.[1]);
      if (target) lines.add(` [This page leads on to another](${target}) `);
    }
  };

  const parser = new Parser({
    onopentag: open,
    onclosetag(name) {
      if (name === 'a') endLink();
      edge(name, -1);
    },
    ontext(text) {
      if (inside.unseen > 0) return;
      if (inside.title > 0) title = (title ?? '') + text;
      else lines.add(text, inside.pre > 0);
    },
  });
  const deadline = performance.now() + PATIENCE_MS;
  let read = 0;
  for (; read < html.length && performance.now() < deadline; read += SLICE)
    parser.write(html.slice(read, read + SLICE));
  const whole = read >= html.length;
  if (whole) parser.end();
  return { title: (title ?? '').replace(/\s+/g, ' ').trim(), text: lines.toString(), whole };
}
