import * as z from 'zod';
import { level, size } from '../../../protocol/capture.ts';

// All of this comes from inside a page, which may say anything.

const MAX_PAGES = 20_000;
const text = z.string().max(32_000);
const label = z.string().max(200);

/**
 * Where a viewer says that it stands in its book, counting from 1, and 0 while it shows none of its images.
 * `book` is empty where nothing tells the book from another.
 */
const place = z.object({
  book: text,
  position: z.int().min(0),
  count: z.int().min(1).optional(),
  label,
  oftenPart: z.boolean().optional(),
});
export type Place = z.infer<typeof place>;

/** What one of the page's own controls says. Its weight is one of `WEIGHTS`. */
const statement = place.extend({
  weight: z.int(),
  mayBeLabel: z.boolean(),
  mayBePart: z.boolean().optional(),
  namesImage: z.boolean().optional(),
  countsHits: z.boolean().optional(),
});
export type Statement = z.infer<typeof statement>;

/** One picture on a page. Its size is the original's, and 0 where the page cannot know it. */
const picture = size.extend({
  viewer: z.string().regex(/^[\w -]{1,40}$/),
  kind: z.enum(['whole', 'tiled', 'unknown']),
  /** Tells pictures apart. Of a whole image it is the address. */
  key: text,
  /** How much of the page it takes, in CSS pixels. */
  area: z.number().min(0),
  /** The size of its element, in CSS pixels. */
  box: size,
  /** The page has laid out a place like its own beside it. */
  hasFacingPlace: z.boolean(),
  /** In a column that scrolls, the end of the picture before it is still in view. */
  followsAnother: z.boolean(),
  state: z.enum(['loading', 'shown', 'broken']),
  place: place.optional(),
  /** The book has no image at this place, so none is to come. */
  isMissing: z.boolean().optional(),
});
export type PagePicture = z.infer<typeof picture>;

const view = z.object({
  /** The frame's address. Empty where it has no pictures, frames or controls. */
  address: text,
  pictures: z.array(picture).max(20),
  statements: z.array(statement).max(20),
});
export type View = z.infer<typeof view>;

/** What the probe in a frame tells us unasked. */
export const report = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('view'), view }),
  z.object({ kind: z.literal('input') }),
]);
export type Report = z.infer<typeof report>;

/** What the probe answers, by the name of its function. */
export const ANSWERS = {
  view,
  wall: z.enum(['login', 'human-check', 'none']),
  tiling: z
    .object({ levels: z.array(level).min(1).max(40), shown: z.int().min(0) })
    .refine(({ levels, shown }) => shown < levels.length),
  tileUrls: z.array(text),
  loadTile: z.null(),
  reveal: z.null(),
  labels: z.array(label).max(MAX_PAGES),
  /** For each way to turn, the address that it opens, or null where it stays in the page. */
  ways: z.array(text.nullable()).max(30),
  turn: z.null(),
};
