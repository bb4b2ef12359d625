import { allOf } from '../layout.ts';
import { around } from './wording.ts';

const STATE = /(?:^|[_-])(?:active|selected|current)(?:$|[_-])|(?:^|[a-z])(?:Active|Selected|Current)$/;
const MARKED =
  '[aria-current]:not([aria-current=false]), [aria-selected=true], [class*=active i], [class*=selected i], [class*=current i]';

const hasMark = (element: Element): boolean =>
  element.matches('[aria-current]:not([aria-current=false]), [aria-selected=true]') ||
  [...element.classList].some(
    (name) => STATE.test(name) && !/(?:not|non|in|un)[_-](?:active|selected)/.test(name),
  );

/** Whether the entry, or something in it, is marked as the present one. */
export const isMarked = (entry: Element): boolean =>
  hasMark(entry) || [...entry.querySelectorAll(MARKED)].some(hasMark);

function lookOf(entry: Element): string {
  return [entry, ...[...entry.querySelectorAll('*')].slice(0, 3)]
    .flatMap((part) => [...part.attributes])
    .filter(({ name, value }) => /^(?:class|style)$/.test(name) || /^(?:true|on|checked|)$/.test(value))
    .map(({ name, value }) => `${name}=${value.replace(/url\(.*?\)|[\d.]+/g, '')}`)
    .join();
}

/** The one entry that looks unlike all others, however the page marks it, or -1. The ends often differ anyway. */
export function oddOneIn(entries: readonly Element[]): number {
  const [odd = [], usual = [], third] = [...Map.groupBy(entries.slice(1, -1), lookOf).values()].sort(
    (one, other) => one.length - other.length,
  );
  return odd.length === 1 && usual.length > 1 && !third ? entries.findIndex((each) => each === odd[0]) : -1;
}

function kindOf(element: Element): string {
  const name = [...element.classList].find((each) => !STATE.test(each));
  return CSS.escape(element.localName) + (name === undefined ? '' : `.${CSS.escape(name)}`);
}

function hasTwin(element: Element): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.some((other) => other && kindOf(other) === kindOf(element));
}

/** An entry's list may be split into rows or sections, and may be on the page twice. */
function listOf(entry: Element): Element[] {
  const { parentElement: parent } = entry;
  const kind = kindOf(entry);
  const siblings = [...(parent?.children ?? [])].filter((other) => kindOf(other) === kind);
  if (!parent || !(kind + kindOf(parent)).includes('.')) return siblings;
  const all = [...(entry.getRootNode() as ParentNode).querySelectorAll(`${kindOf(parent)} > ${kind}`)];
  const copy = all.slice(siblings.length, 2 * siblings.length);
  const isCopied = copy.length > 0 && copy.every(({ innerHTML }, at) => innerHTML === all[at]?.innerHTML);
  return isCopied ? siblings : all;
}

/** The page's lists of like elements, of which one is marked or each has a picture. */
export function listsOfEntries(roots: readonly ParentNode[]): Element[][] {
  const lists: Element[][] = [];
  const listed = new Set<Element>();
  for (const seed of [...allOf(MARKED, roots).filter(hasMark), ...allOf('img', roots)]) {
    const entry = around(seed, 5).find((each) => listed.has(each) || hasTwin(each));
    if (!entry || listed.has(entry)) continue;
    const entries = listOf(entry);
    for (const each of entries) listed.add(each);
    lists.push(entries);
  }
  return lists;
}
