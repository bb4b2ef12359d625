import * as z from 'zod';
import { parseAddress } from '../../../policy/address.ts';
import type { Address } from '../../../policy/address.ts';
import { matchesPattern } from '../../../policy/path-pattern.ts';
import { isEncoding } from '../../platform/text.ts';

export const RECIPE_ID = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9-]{0,39}$/;

const selector = z.string().trim().min(1).max(300);
const literal = z.string().min(1).max(200);

const locatorFields = z.strictObject({
  select: selector.optional(),
  attribute: z.string().trim().toLowerCase().min(1).max(100).optional(),
  after: literal.optional(),
  before: literal.optional(),
});

/** Where a page shows a value. It can only cut a piece out of the page: nothing is put together or decoded. */
export type Locator = z.infer<typeof locatorFields>;

const locator = z.preprocess(
  (given) => (typeof given === 'string' ? { select: given } : given),
  locatorFields,
);

function isPattern(text: string): boolean {
  return !/\s/.test(text) && /^(?:https?:\/\/)?[^/*]+\//i.test(text) && parseAddress(text)?.fragment === '';
}

const pattern = z
  .string()
  .trim()
  .max(500)
  .refine(
    isPattern,
    'must be a host and a path, such as "archive.example/book/*", with no * in the host and no #',
  );

const listFields = {
  at: z.preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(pattern).min(1).max(20)),
  list: locator.optional(),
  data: locator.optional(),
  each: selector,
  address: locator,
  next: locator.optional(),
  count: locator.optional(),
};

export const FACTS = ['title', 'callNumber', 'place', 'years', 'rights', 'statement'] as const;
export type Fact = (typeof FACTS)[number];

const facts = z.strictObject({
  title: locator.optional(),
  callNumber: locator.optional(),
  place: locator.optional(),
  years: locator.optional(),
  rights: locator.optional(),
  statement: locator.optional(),
});

const images = z.strictObject({
  ...listFields,
  facts: facts.optional(),
  position: locator.optional(),
  first: z
    .preprocess(
      (given) => (given === '0' || given === '1' ? Number(given) : given),
      z.literal([0, 1], 'must be 0 or 1'),
    )
    .optional(),
  label: locator.optional(),
  page: z
    .strictObject({ address: locator, position: locator.optional(), count: locator.optional() })
    .optional(),
});

const books = z.strictObject({
  ...listFields,
  facts: facts.extend({ title: locator, count: locator.optional() }),
});

export const recipeSchema = z
  .strictObject({
    format: z.literal(1).optional(),
    id: z
      .string()
      .trim()
      .toLowerCase()
      .regex(RECIPE_ID, 'must be up to 40 letters, digits and hyphens, such as "my-archive"'),
    note: z.string().max(1000).optional(),
    encoding: z.string().trim().refine(isEncoding, 'must be an encoding, such as "windows-1250"').optional(),
    images: images.optional(),
    books: books.optional(),
  })
  .refine((recipe) => recipe.images ?? recipe.books, 'needs "images", "books" or both');

export type Recipe = z.infer<typeof recipeSchema>;
export type ImagesPart = z.infer<typeof images>;
export type BooksPart = z.infer<typeof books>;
export type PartName = 'images' | 'books';

/** The keys that an object of a recipe may have, by the key that it stands under. */
export function keysUnder(path: readonly PropertyKey[]): string[] {
  const shapes: Record<string, object | undefined> = {
    '': recipeSchema.shape,
    images: images.shape,
    books: books.shape,
    'images.facts': facts.shape,
    'books.facts': books.shape.facts.shape,
    'images.page': images.shape.page.unwrap().shape,
  };
  return Object.keys(shapes[path.join('.')] ?? locatorFields.shape);
}

export function patternsOf({ images, books }: Recipe): string[] {
  return [...(images?.at ?? []), ...(books?.at ?? [])];
}

const siteOf = ({ origin }: Address): string => origin.replace(/^https?:\/\/(?:www\.)?/, '');

/** How closely a part of a recipe is made for an address: the length of its pattern, or 0. */
export function fitOf(part: { at: string[] } | undefined, address: Address): number {
  const lengths = (part?.at ?? []).map((text) => {
    const wanted = parseAddress(text);
    if (!wanted || siteOf(wanted) !== siteOf(address)) return 0;
    const place = wanted.path + wanted.query;
    return matchesPattern(place, address.path + address.query) ? place.length : 0;
  });
  return Math.max(0, ...lengths);
}

/** The archive itself then says of each image which one it is, and how many there are. */
export function confirmsNumbers({ position, count, page }: ImagesPart): boolean {
  return (position ?? page?.position) !== undefined && (count ?? page?.count) !== undefined;
}
