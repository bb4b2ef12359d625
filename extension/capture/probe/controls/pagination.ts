import { bareNumber, control, FIRST_YEAR, startOfRun, WEIGHTS } from './control.ts';
import type { Control } from './control.ts';
import { isMarked } from './entries.ts';
import { isCountedByData } from './numbering.ts';
import { clickOn } from './steps.ts';
import { isShown } from './wording.ts';

/** First, previous, next, last, and two gaps. */
const MOST_OTHERS = 6;
/** A row that shows only the numbers around the present one has at least this many. */
const NARROWEST_WINDOW = 5;

export interface Pagination {
  holder: Element;
  said: Control;
}

function read(holder: Element): Pagination[] {
  const children = [...holder.children];
  const entries = children.filter(
    (entry) => bareNumber(entry.textContent) > 0 && !entry.querySelector('img'),
  );
  if (entries.length < 2 || children.length - entries.length > MOST_OTHERS || !isShown(holder)) return [];
  // Then the numbers are the labels of a list of images.
  if (children.length > 2 * MOST_OTHERS && isCountedByData(children)) return [];
  const numbers = entries.map((entry) => bareNumber(entry.textContent));
  const linkIn = (entry: Element | undefined): HTMLElement | null | undefined =>
    entry?.closest<HTMLElement>('a, button') ?? entry?.querySelector<HTMLElement>('a, button');
  const marked = entries.filter(isMarked);
  const [present, another] = marked.length > 0 ? marked : entries.filter((entry) => !linkIn(entry));
  const position = bareNumber(present?.textContent);
  const [lowest = FIRST_YEAR] = numbers;
  if (another || lowest >= FIRST_YEAR || !numbers.some((number) => Math.abs(number - position) === 1))
    return [];
  const said = control({
    position,
    count: startOfRun(numbers) === 1 && numbers.length < NARROWEST_WINDOW ? numbers.length : undefined,
    weight: lowest === 1 ? WEIGHTS.list : WEIGHTS.hint,
    wayTo(to) {
      const link = linkIn(entries[numbers.indexOf(to)]);
      return link ? clickOn(link) : undefined;
    },
  });
  return [{ holder, said }];
}

/** Rows of numbered links: « 1 2 3 … 12 ». */
export function paginations(): Pagination[] {
  const links = [...document.querySelectorAll('a, button')].filter(
    (link) => bareNumber(link.textContent) > 0,
  );
  const holders = links.map(({ parentElement: parent }) =>
    parent?.childElementCount === 1 ? parent.parentElement : parent,
  );
  return [...new Set(holders)].flatMap((holder) => (holder ? read(holder) : []));
}
