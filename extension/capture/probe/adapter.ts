import type { Cell, Level } from '../../../policy/detail.ts';
import type { PagePicture } from './reports.ts';

/** In a library for maps, anything wider is a map of the world. */
export const WIDEST_MAP_SCAN = 200_000;

/** The tiles of a scan. Levels are counted from the smallest, starting at 0. */
export interface Tiles {
  levels(): Level[];
  /** The level on screen. */
  shown(): number;
  /** Once a tile has been requested, the address that it had then: its token may since have changed. */
  url(level: number, cell: Cell): string;
  /** Has the viewer's own loader request a tile, without moving the view. */
  load(level: number, cell: Cell): void;
}

/** A viewer's list of images. Positions count from 1. */
export interface Book {
  id: string;
  /** That of the very picture which bears this book, so each leaf of a spread has its own. */
  position: number;
  count: number;
  label(position: number): string;
  /** Absent where only the page's own controls can turn the viewer. */
  turn?: (position: number) => void;
  /** The viewer has no counter, and one that the page keeps beside it may not follow its turn. */
  isBare?: boolean;
  /** Archives also use its kind for a few images out of a book. */
  oftenPart?: boolean;
}

export interface FoundPicture extends Omit<
  PagePicture,
  'place' | 'box' | 'hasFacingPlace' | 'followsAnother'
> {
  /** Adapters later in the list leave this element and all within it alone. */
  element: Element;
  tiles?: Tiles;
  book?: Book | undefined;
}

export interface Adapter {
  /** Runs before the page's own scripts. `changed` is to be called whenever another picture may show. */
  watch?(changed: () => void): void;
  look(isTaken: (element: Element) => boolean): FoundPicture[];
}
