import type { Book } from './adapter.ts';

const WORD =
  'image|scan|page|bild|aufnahme|seite|sn[íi]mek|obr[áa]zek|stran+a|skan|strona|immagine|pagina|vue';
const OF = 'of|von|z|ze|di|de|sur';
const NAMED = new RegExp(WORD, 'i');
/** "Image 40/300", "40 of 300" and "40 / 300", but not a call number such as "12/345". */
const STATEMENT = new RegExp(
  `^(?:(?:${WORD})\\W{0,3}(\\d{1,5}) ?(?:/|${OF}) ?|(\\d{1,5}) (?:/|${OF}) )(\\d{1,5})$`,
  'i',
);
const NO_PAGER = /per.?page|page.?size|pro.?seite|limit|format|size|quality|zoom|lang/i;

/** A list from which a reader picks the image. */
function pageList(): Book | undefined {
  const lists = [...document.querySelectorAll('select')].filter((list) => {
    const name = [list.name, list.id, list.className, list.ariaLabel, list.title].join(' ');
    const numbered = [...list.options].every((option) => /\d/.test(option.text));
    return list.length > 1 && numbered && NAMED.test(name) && !NO_PAGER.test(name);
  });
  const [list] = lists;
  if (!list || lists.some((other) => other.selectedIndex !== list.selectedIndex)) return undefined;
  return {
    id: `${list.options[0]?.value ?? ''} ${list.length}`,
    position: list.selectedIndex + 1,
    count: list.length,
    label: (position) => list.options[position - 1]?.text ?? '',
    turn(position) {
      list.selectedIndex = position - 1;
      for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
    },
  };
}

/** An element's words as a reader sees them, with what its number field holds. */
function wordsOf(node: Node): string {
  if (node instanceof HTMLInputElement) return /^(?:text|number)$/.test(node.type) ? ` ${node.value} ` : '';
  if (node instanceof HTMLButtonElement || node instanceof HTMLAnchorElement) return ' ';
  return node instanceof Text ? node.data : [...node.childNodes].map(wordsOf).join('');
}

/** A line that says where the viewer stands. Lines that disagree say nothing. */
function statement(isTaken: (element: Element) => boolean): Book | undefined {
  const said = new Map<string, Book>();
  for (const element of document.querySelectorAll('span, div, p, label, td, li, output, form, figcaption')) {
    if (element.childElementCount > 6 || element.querySelector(':scope > * > * > *')) continue;
    if (element.textContent.length > 200) continue;
    const [, named, bare, total] = STATEMENT.exec(wordsOf(element).replace(/\s+/g, ' ').trim()) ?? [];
    const [position, count] = [Number(named ?? bare), Number(total)];
    if (!(position <= count && count > 1) || !element.checkVisibility() || isTaken(element)) continue;
    said.set(`${position}/${count}`, { id: String(count), position, count, label: String });
  }
  return said.size === 1 ? [...said.values()][0] : undefined;
}

/** The book as the page's own controls give it, for viewers that keep no list themselves. */
export function pagerBook(isTaken: (element: Element) => boolean): Book | undefined {
  return pageList() ?? statement(isTaken);
}
