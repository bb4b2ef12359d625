/** How surely a control speaks of the book's images. */
export const WEIGHTS = {
  /** A hint in so loose a form that not even the book's recorded count makes it more. */
  guess: -1,
  /** It may as well be a label, or the place in a part of the book. It refuses a number, and confirms none. */
  hint: 0,
  /** The marked entry of a list. */
  list: 1,
  /** A number with a count. */
  counted: 2,
  /** It calls what it counts an image. */
  image: 3,
};

/** A number that stands alone is taken for a year from here on. */
export const FIRST_YEAR = 1000;

/** One step that takes a viewer straight to a position. */
export interface Way {
  /** The page that it may open. */
  address?: string | undefined;
  go(): void;
}

/** One of the page's own controls that says where its viewer stands. */
export interface Control {
  /** Empty where it has no count. */
  id: string;
  position: number;
  count: number | undefined;
  weight: number;
  /** It speaks of pages, and so may hold the numbers that are printed on them. */
  mayBeLabel?: boolean;
  /** It is a hint that calls its number an image. */
  namesImage?: boolean;
  /** It is a list that is only taken to begin with the book, and to leave nothing out. */
  mayBePart?: boolean;
  /** It counts a lightbox's images, which may be those of one record or of one page of thumbnails. */
  oftenPart?: boolean;
  /** It counts as many as a list of a search's hits has. */
  countsHits?: boolean;
  label(position: number): string;
  wayTo?(position: number): Way | undefined;
}

/** A turn that is wanted: in which book, from the positions on screen, and where to. */
export interface Leap {
  book: string;
  count: number | undefined;
  from: number[];
  to: number;
}

/** All that tells a page's book from another is its length. */
export function control(said: Omit<Control, 'id' | 'label'> & Partial<Pick<Control, 'label'>>): Control {
  return { label: String, ...said, id: String(said.count ?? '') };
}

/** What may be a position. `namesImage` if it is called that of an image. */
export function guess(position: number, count: number | undefined, namesImage = false): Control {
  return control({ position, count, namesImage, weight: WEIGHTS.guess, mayBeLabel: !namesImage });
}

/** The first of these numbers, if each is one more than the one before. */
export function startOfRun(numbers: readonly number[]): number | undefined {
  const [first = NaN] = numbers;
  return numbers.every((number, at) => number === first + at) ? first : undefined;
}

export const bareNumber = (text: string | null | undefined): number =>
  Number(/^\W{0,2}(\d{1,5})\W{0,2}$/.exec(text?.trim() ?? '')?.[1]);
