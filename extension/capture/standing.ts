import type { Choice } from './choice.ts';
import { WEIGHTS } from './probe/controls/control.ts';
import type { Place, Statement } from './probe/reports.ts';

/** Where a viewer stands, by all that the tab says. */
export interface Standing extends Place {
  /** Another position that the page gives in the same book. */
  dissent: number | undefined;
  /** It may be the number that is printed on the page. It refuses another, and confirms none. */
  mayBeLabel: boolean;
}

/** No register has fewer images, while a record or an article often has. */
export const SHORTEST_BOOK = 10;

/** An archive's description may count a few images more than its viewer lists. */
export const isFarShorter = (count: number, bookCount: number): boolean => count < 0.9 * bookCount;

export function maySameBook(one: string | undefined, other: string | undefined): boolean {
  return !one || !other || one === other;
}

/**
 * A list that may be only a part of the book is all of it if it is as long. "Page 2 of 10" in a book of more
 * images counts something else, such as its printed pages, and in a book of ten it counts the images.
 */
function weighed(statement: Statement, bookCount: number | undefined): Statement {
  const { weight, count, mayBePart } = statement;
  if (bookCount === undefined || count === undefined || weight === WEIGHTS.guess) return statement;
  if (count === bookCount) return { ...statement, weight: Math.max(weight, WEIGHTS.list), mayBeLabel: false };
  const isShort =
    mayBePart || (weight === WEIGHTS.list && count < SHORTEST_BOOK)
      ? isFarShorter(count, bookCount)
      : weight === WEIGHTS.counted && count < bookCount;
  return isShort ? { ...statement, weight: WEIGHTS.hint } : statement;
}

/**
 * The picture's own position leads, else the weightiest of the page's. A lighter statement with another
 * count is about something else, such as the book's pagination or the pages of its thumbnails.
 */
export function standingOf(
  choice: Choice,
  statements: readonly Statement[],
  bookCount: number | undefined,
): Standing | undefined {
  const sure = statements
    .map((statement) => weighed(statement, bookCount))
    .filter(({ weight }) => weight > WEIGHTS.hint)
    .sort((one, other) => other.weight - one.weight || (other.count ?? 0) - (one.count ?? 0));
  const marked = sure.filter(({ position }) => position > 0);
  const own = choice.picture?.place;
  const lead = own
    ? { ...own, weight: WEIGHTS.image, mayBeLabel: false }
    : (marked[0] ?? (choice.kind === 'scan' ? undefined : sure[0]));
  if (!lead) return undefined;

  const leaves = own && choice.kind === 'scan' ? choice.leaves.flatMap(({ place }) => place ?? []) : [lead];
  const agrees = ({ position }: Statement): boolean =>
    leaves.some((leaf) => leaf.position === position || (own && leaf.label === String(position)));
  // A viewer may hold only a stretch of the book that the page counts, and printed pages leave out the covers.
  const mayCountPart = own !== undefined || lead.mayBeLabel;
  const isSameBook = ({ count = 0, weight }: Statement): boolean =>
    weight >= lead.weight || count === lead.count || (mayCountPart && count > (lead.count ?? 0));
  const other = marked.find((statement) => isSameBook(statement) && !agrees(statement))?.position;
  const bearsOut = (statement: Statement): boolean =>
    !statement.mayBeLabel && agrees(statement) && (statement.count ?? 0) >= (lead.count ?? 0);
  const { book, position, count, label, oftenPart } = lead;
  const mayBeLabel = lead.mayBeLabel && !marked.some(bearsOut);
  // "Bild 4" speaks against a control that calls its number no image, unless it is that entry's label.
  const named = statements.filter(
    (each) => each.namesImage && each.position !== Number(/\d+/.exec(label)?.[0]),
  );
  const isNamed = lead.weight === WEIGHTS.image || statements.some((each) => each.namesImage && agrees(each));
  const dissent = other ?? (isNamed || position === 0 ? undefined : hintAgainst(position, named));
  return { book, position, count, label, oftenPart, dissent, mayBeLabel };
}

/**
 * The total of a counter of pages by which no image may be picked, since it may hold their printed numbers.
 * Thumbnails that are as many, and marked at the same place, show that it counts them. They confirm no number,
 * as they may be a part of the book.
 */
export function doubtedTotal(
  stated: Standing | undefined,
  choice: Choice,
  statements: readonly Statement[],
): number | undefined {
  const counter = stated ?? standingOf(choice, statements, undefined);
  if (!counter?.mayBeLabel) return undefined;
  const countsAlike = ({ position, count, mayBeLabel }: Statement): boolean =>
    !mayBeLabel && position === counter.position && count === counter.count;
  return stated && statements.some(countsAlike) ? undefined : counter.count;
}

/**
 * The number by which a tab's scans are told apart in time. One that the book's count shows to be no position
 * still changes with the picture, so it is followed whether or not the count is known yet.
 */
export function followedOf(
  stated: Standing | undefined,
  choice: Choice,
  statements: readonly Statement[],
): Place | undefined {
  const standing = stated ?? standingOf(choice, statements, undefined);
  return standing && standing.position > 0 && standing.dissent === undefined ? standing : undefined;
}

/**
 * What speaks against a position on a page that states none for sure. A hint that counts fewer images is
 * not about the whole book, and one that calls its number an image outweighs the others.
 */
export function hintAgainst(position: number, statements: readonly Statement[]): number | undefined {
  const all = statements.filter((each) => each.position > 0 && position <= (each.count ?? Infinity));
  const named = all.filter(({ namesImage }) => namesImage);
  return (named.length > 0 ? named : all).find((hint) => hint.position !== position)?.position;
}
