import { control, guess, WEIGHTS } from './control.ts';
import type { Control } from './control.ts';
import { hintIn, hintOnButton } from './hints.ts';
import { stepsIn } from './steps.ts';
import { around, FIELD, isShown, wordsIn } from './wording.ts';
import { anyWordFor, nameOf, plain, says, wordBefore } from './words.ts';

const [NUMBER, OF] = [String.raw`(\d{1,5})`, `(?:/|${anyWordFor('of')})`];
/** What may stand between a statement and the rest of its line. */
const [START, END] = [
  String.raw`(?:^|[(\[•·|] ?|[,–—] )`,
  String.raw`(?:$|\.$| ?[)\]•·|,:]| [(–—-] ?\D| \p{L}+(?:$|[)\]]))`,
];
const named = (meaning: 'image' | 'page'): RegExp =>
  new RegExp(String.raw`${wordBefore(meaning)}${NUMBER} ?${OF} ?${NUMBER}(?![\d/])`, 'u');

const [OF_IMAGES, OF_PAGES] = [named('image'), named('page')];

/** "Image 40/300", "Seite 40 von 300", "40 / 300" and "040.jpg (40 z 300)". */
const FORMS = [
  { pattern: OF_IMAGES, weight: WEIGHTS.image },
  { pattern: OF_PAGES, weight: WEIGHTS.counted },
  { pattern: new RegExp(`${START}${NUMBER} ${OF} ${NUMBER}${END}`, 'u'), weight: WEIGHTS.counted },
];
/** "12/345" is as likely a call number, unless it stands in a counter or between the arrows. */
const TERSE = new RegExp(String.raw`^\W{0,3}${NUMBER} ?/ ?${NUMBER}\W{0,3}$`);

const LONGEST_BAR = 300;

function isCounter(element: Element): boolean {
  const name = around(element, 2).map(nameOf).join(' ');
  const isNamed = says(name, 'counter') || says(name, 'image') || says(name, 'page');
  return (
    isNamed ||
    around(element, 2).some((holder) => wordsIn(holder) !== undefined && stepsIn(holder).length > 0)
  );
}

/** The word may stand in the element around the numbers, or only in a name. */
function speaksOfPages(element: Element, words: string): boolean {
  if (OF_PAGES.test(words)) return true;
  const wording = around(element, 2).map((holder) => `${nameOf(holder)} ${wordsIn(holder) ?? ''}`);
  return !says(words, 'image') && says(wording.join(' '), 'page');
}

/** "3 of 25" beside "Back to the results" is as likely to count those. */
function isAmongResults(element: Element): boolean {
  return around(element, 3).some(
    ({ textContent }) => textContent.length < LONGEST_BAR && says(textContent, 'result'),
  );
}

function read(element: Element, words: string): Control | undefined {
  const form = FORMS.find(({ pattern }) => pattern.test(words));
  const [, position, count] = (form?.pattern ?? TERSE).exec(words)?.map(Number) ?? [];
  if (position === undefined || count === undefined) return hintIn(words);
  if (position < 1 || position > count || (!form && !isCounter(element))) return undefined;
  const name = `${words} ${nameOf(element)}`;
  if (form?.weight !== WEIGHTS.image && says(name, 'setting'))
    return form?.pattern === OF_PAGES && !says(name, 'result') ? guess(position, count) : undefined;
  const weight = form?.weight ?? WEIGHTS.counted;
  if (weight < WEIGHTS.image && isAmongResults(element))
    return control({ position, count, weight: WEIGHTS.hint, mayBeLabel: true });
  return control({
    position,
    count,
    weight,
    mayBeLabel: weight < WEIGHTS.image && speaksOfPages(element, words),
  });
}

/** "Image 40 of 300" may end a title that is too long for a control. */
function atEndOf({ nodeValue, parentElement }: Node): Control[] {
  const end = plain(nodeValue?.slice(-LONGEST_BAR) ?? '');
  const [, position, count] = OF_IMAGES.exec(end)?.map(Number) ?? [];
  return position && parentElement && isShown(parentElement) ? [guess(position, count, true)] : [];
}

function* textsIn(roots: readonly Node[]): Generator<Node> {
  for (const root of roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text; text = texts.nextNode()) yield text;
  }
}

/** Lines of text that say where the viewer stands. */
export function lines(roots: readonly Node[]): Control[] {
  const found: Control[] = [];
  const seen = new Set<Element>();
  for (const text of textsIn(roots)) {
    if (!/\d/.test(text.nodeValue ?? '')) continue;
    const holder = text.parentElement?.closest('a[href], button, [role=button], select, head, script, style');
    if (holder?.matches('button, [role=button], a')) found.push(...hintOnButton(holder));
    if (holder?.matches(':not([role=button])')) continue;
    found.push(...atEndOf(text));
    for (const element of around(text.parentElement, 3)) {
      const words = seen.has(element) ? undefined : wordsIn(element);
      seen.add(element);
      if (words === undefined) break;
      const said = read(element, plain(words.replaceAll(FIELD, '_')));
      if (said && isShown(text.parentElement ?? element)) found.push(said);
      if (said && said.weight > WEIGHTS.hint) break;
    }
  }
  // Of a counter that the page gives twice, the one that speaks of pages is kept.
  found.sort((one, other) => Number(one.mayBeLabel ?? false) - Number(other.mayBeLabel ?? false));
  const kindOf = ({ id, weight, namesImage }: Control): string => `${id}/${weight}/${namesImage}`;
  const distinct = new Map(found.map((said) => [`${said.position}/${kindOf(said)}`, said])).values();
  // Many numbers in one count are the captions of thumbnails.
  const positionsIn = Map.groupBy(distinct, kindOf);
  return [...positionsIn.values()].filter(({ length }) => length <= 2).flat();
}
