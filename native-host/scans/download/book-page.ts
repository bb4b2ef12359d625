import { runInNewContext } from 'node:vm';
import type { Element } from 'domhandler';
import { findAll, innerText, nextElementSibling, textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import { foldText } from '../../../policy/typed-text.ts';
import { labelledFacts, mergedFacts } from './fact-words.ts';
import type { BookFacts } from './image-list.ts';
import { field, webAddress } from './linked-data.ts';
import { booksAmong, kindByName, listInField, listsInAddress } from './named-lists.ts';
import type { NamedList } from './named-lists.ts';
import { noList } from './no-list.ts';

/** The work grows with the depth of the nesting, which a page may choose. */
const TIMEOUT_MS = 10_000;
/** A quoted address in a script, with the name that it is given. One that goes on with `+` is only a start. */
const QUOTED =
  /(?:\b([\w-]{1,40})\\?["']?\s{0,9}[:=]\s{0,9})?\\?(["'`])((?:https?:|\\?\/)[^"'`\s<>{}]{1,2000}?)\\?\2(?!\s{0,9}\+)/g;
const SHOWN_IMAGE =
  /[,:–-]? ?\b(?:image|page|scan|bild|seite|snímek|strana|skan|vue|pagina) \d+(?: ?(?:of|von|z|sur|di|\/) ?\d+)?/gi;
/** A heading over links to other books than the page's own. */
const OF_OTHER_BOOKS =
  /^(?:(?:the|die|das|der) )?(?:previous|preceding|next|following|other|related|similar|see also|vorherig|vorig|vorangehend|nachst|folgend|ahnlich|verwandt|siehe auch|predchozi|nasledujici|souvisejici|podobn|viz tez|(?:weitere|andere|dalsi|more) (?:b[au]|kirchenb|matri|knih|svaz|volum|regist))(?!\w* (?:format|link|download|option|tool|view))/;
const COMMENT = /^[ \t]{0,200}\/\/.*/gm;

interface BookPage {
  /** The manifest or METS file of each book that the page names as its own. */
  lists: string[];
  facts: BookFacts;
  /** It asks for a password, and says nothing of a book. */
  isLogin: boolean;
}

/** Undoes the escapes of JSON and JavaScript. */
function unescaped(text: string): string {
  return text
    .replace(/\\+(?:u00|x)([0-9a-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replaceAll('\\', '')
    .replaceAll('&amp;', '&');
}

/** From the surest way of naming the page's own book to the least sure. The first that names any decides. */
function listsOf(elements: Element[], base: string): string[] {
  const [declared, configured, linked, mentioned]: [NamedList[], NamedList[], NamedList[], NamedList[]] = [
    [],
    [],
    [],
    [],
  ];
  const add = (
    lists: NamedList[],
    url: string | undefined,
    kind = url ? kindByName(url) : undefined,
  ): void => {
    if (url !== undefined && kind !== undefined) lists.push({ url, kind });
  };
  function readCode(code: string): void {
    for (const match of code.replace(COMMENT, '').matchAll(QUOTED)) {
      const [all, name = '', , quoted = ''] = match;
      if (/\+\s*$/.test(match.input.slice(Math.max(0, match.index - 9), match.index)) && !/^\w/.test(all))
        continue;
      const url = webAddress(unescaped(quoted), base);
      if (url === undefined) continue;
      const named = /manifest|mets/i.test(name)
        ? listInField(name.replace(/^loaded/, ''), url, base)
        : undefined;
      if (named && (/[\d?]|iiif/i.test(url.replace(/^https?:\/\/[^/]+/, '')) || !/^manifest$/i.test(name)))
        configured.push(named);
      else add(mentioned, url);
    }
  }

  // Such a heading holds up to the next one, or to the end of the box that it stands in.
  let othersBox: Element['parent'] = null;
  const isInOthersBox = (node: Element['parent']): boolean =>
    node !== null && (node === othersBox || isInOthersBox(node.parent));
  for (const element of elements) {
    const { name, attribs } = element;
    if (/^h[2-6]$/.test(name))
      othersBox = OF_OTHER_BOOKS.test(foldText(textContent(element).slice(0, 100))) ? element.parent : null;
    if (name === 'a' && othersBox && isInOthersBox(element.parent)) continue;
    const { rel = '', type = '', title = '', profile = '' } = attribs;
    const url = webAddress(attribs.href ?? attribs.src ?? attribs.action, base);
    const said = `${rel} ${type} ${profile} ${name === 'link' ? title : ''}`;
    const saidKind = /iiif(?!\.io\/api\/image)/i.test(said)
      ? 'iiif'
      : /\bmets\b/i.test(said)
        ? 'mets'
        : undefined;
    if (name === 'link' && /alternate|describedby|iiif|mets|meta/i.test(rel)) add(declared, url, saidKind);
    if (name === 'script') readCode(textContent(element));
    if (url !== undefined && /^(?:iframe|frame|embed)$/.test(name)) configured.push(...listsInAddress(url));
    if (url !== undefined && name === 'a' && !/\b(?:prev|next|up)\b/i.test(rel)) {
      const inside = listsInAddress(url);
      if (inside.length > 0) linked.push(...inside);
      else add(linked, url, saidKind);
    }
    const given = name === 'input' && listInField(attribs.name ?? '', attribs.value ?? '', base);
    if (given) configured.push(given);
    // That of `<html>` is an offline cache's.
    for (const [key, value] of name === 'html' ? [] : Object.entries(attribs)) {
      const named = /^(?:id|src)$/.test(key)
        ? undefined
        : listInField(key.replace(/^data-/, ''), value, base);
      if (named) (name === 'a' ? linked : configured).push(named);
      else if (/^\s*[{[]/.test(value)) readCode(value);
    }
  }
  const ofApp = new Set(
    elements
      .filter(({ attribs }) => attribs.rel === 'manifest')
      .map(({ attribs }) => webAddress(attribs.href, base)),
  );
  const books = [declared, configured, linked, mentioned].map((lists) =>
    booksAmong(lists.filter(({ url }) => !ofApp.has(url))),
  );
  return books.find((each) => each.length > 0) ?? [];
}

/** A label and its value, in a table's row of two cells or in a list of definitions. */
function rowsOf(elements: Element[]): [string[], string][] {
  const isShort = (cell: Element): boolean =>
    !cell.children.some((child) => 'name' in child && /^(?:table|dl)$/.test(child.name));
  return elements.flatMap((label): [string[], string][] => {
    if (!/^(?:th|td|dt)$/.test(label.name)) return [];
    const value = nextElementSibling(label);
    if (value?.name !== (label.name === 'dt' ? 'dd' : 'td') || !isShort(label) || !isShort(value)) return [];
    const isPair =
      label.name === 'dt' ||
      (!nextElementSibling(value) && label.parent?.children.find((child) => 'attribs' in child) === label);
    return isPair ? [[[innerText(label)], innerText(value)]] : [];
  });
}

/** A window's title also names the site, and often the image that is shown, which a citation must not carry. */
function bookTitle(title: string | undefined): string | undefined {
  const parts = (title ?? '')
    .slice(0, 1000)
    .replace(SHOWN_IMAGE, '')
    .split(' | ')
    .map((part) => part.trim())
    .filter((part) => !/^(?:(?:dfg|universal|iiif)[- ]?)?(?:viewer|mirador|)$/i.test(part));
  return parts.find((part) => /\d/.test(part)) ?? parts[0];
}

function read(html: string, url: string): BookPage {
  const elements = findAll(() => true, parseDocument(html.replace(/<br\b/gi, ' $&')).children);
  const first = (
    name: string,
    fits: (attribs: Element['attribs']) => boolean = () => true,
  ): Element | undefined => elements.find((element) => element.name === name && fits(element.attribs));
  const meta = (pattern: RegExp): string | undefined =>
    first(
      'meta',
      ({ name, property, content }) => pattern.test(name ?? property ?? '') && Boolean(content?.trim()),
    )?.attribs.content;
  const base = webAddress(first('base')?.attribs.href, url) ?? url;
  const lists = listsOf(elements, base);
  const labelled = mergedFacts(labelledFacts(rowsOf(elements)));
  const title = first('title');
  const licence = elements.find(({ attribs }) => /\blicense\b/i.test(attribs.rel ?? ''));
  const facts = mergedFacts(
    labelled,
    {
      title: meta(/^(?:dc(?:terms)?\.title|citation_title)$/i),
      rights: meta(/^dc(?:terms)?\.(?:rights|license)$/i),
    },
    { title: bookTitle(meta(/^og:title$/i)), rights: webAddress(licence?.attribs.href, base) },
    { title: bookTitle(title && textContent(title)) },
  );
  const hasPassword = first('input', ({ type }) => type?.toLowerCase() === 'password') !== undefined;
  return { lists, facts, isLogin: hasPassword && lists.length === 0 && Object.keys(labelled).length === 0 };
}

/** What the page of a book says of it. No script is run, and no address is put together or decoded. */
export function readPage(html: string, url: string): BookPage {
  try {
    return runInNewContext('work()', { work: () => read(html, url) }, { timeout: TIMEOUT_MS }) as BookPage;
  } catch (error) {
    // The time limit's error is of the other context, and so no `Error` of ours.
    if (!(error instanceof RangeError) && field(error, 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      throw error;
    throw noList("The book's page is too large or too deeply nested to be read.");
  }
}
