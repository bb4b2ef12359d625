import type { Address } from '../../../policy/address.ts';
import { step, tell } from '../../../policy/advice.ts';
import { StromError } from '../../../protocol/errors.ts';
import { typedAddress } from '../../research/input.ts';
import { listOf } from '../download/image-list.ts';
import type { BookFacts, ListSource } from '../download/image-list.ts';
import { targetAt } from '../download/target.ts';
import type { Target } from '../download/target.ts';
import { addressIn, readPage } from './archive-page.ts';
import type { ArchivePage, Reading } from './archive-page.ts';
import { requireOpenToRecipes } from './closed-sites.ts';
import { imagesInOrder, inStep, requireCount } from './image-order.ts';
import type { ImageEntry } from './image-order.ts';
import { readList } from './list-pages.ts';
import { Misfit, onPage } from './misfit.ts';
import { factsIn } from './page-facts.ts';
import { confirmsNumbers } from './recipe.ts';
import type { ImagesPart, Locator } from './recipe.ts';
import { byRecipe } from './recipe-failure.ts';
import { nothingAt, numberIn, textIn } from './selection.ts';
import type { Piece } from './selection.ts';
import { isTested, recipeFor } from './stored-recipes.ts';

/** In pixels, along the longer side. No page of a register can be read in fewer. */
export const SMALLEST_SCAN = 800;
/** The archive may sign the address on an image's page for a few minutes only. */
const IMAGE_PAGE_KEPT_MS = 300_000;

export interface BookImages {
  facts: BookFacts;
  /** Why some facts are not there. */
  lacks: string[];
  entries: ImageEntry[];
  /** Where the archive states it. */
  count: number | undefined;
  pages: number;
  /** The address of an entry's image, which may take a request for its page. `place` counts from 1. */
  imageAt(url: string, place: number): Promise<string>;
}

function statedNumber(piece: Piece, locator: Locator, key: string, where?: string): number {
  const number = numberIn(piece, locator, key);
  if (number !== undefined) return number;
  throw nothingAt(piece, locator, key, where);
}

function entryOf(
  part: ImagesPart,
  page: ArchivePage,
  piece: Piece,
  index: number,
  isFirstPage: boolean,
): ImageEntry {
  const where = `entry ${index + 1}`;
  const url = addressIn(page, piece, part.address, 'images.address')?.href;
  // Only a stated position shows that an entry without an image is a page of the book all the same.
  if (url === undefined && (!part.position || (index === 0 && isFirstPage)))
    throw nothingAt(piece, part.address, 'images.address', where);
  return {
    url,
    position:
      part.position && statedNumber(piece, part.position, 'images.position', where) - (part.first ?? 1) + 1,
    label: part.label && textIn(piece, part.label, 'images.label'),
  };
}

function imageOnPage(
  page: ArchivePage,
  own: NonNullable<ImagesPart['page']>,
  place: number,
  listed: number,
): Address {
  const { content } = page;
  const position = own.position && statedNumber(content, own.position, 'images.page.position');
  if (position !== undefined && position !== place)
    throw new Misfit(`the page of entry ${place} says that it shows image ${position}`);
  if (own.count) requireCount(listed, statedNumber(content, own.count, 'images.page.count'));
  const address = addressIn(page, content, own.address, 'images.page.address');
  if (address) return address;
  throw nothingAt(content, own.address, 'images.page.address');
}

/** Throws a `Misfit` unless all that the archive states agrees with the list. */
export async function readImages(reading: Reading, part: ImagesPart, address: Address): Promise<BookImages> {
  const start = await readPage(reading, address);
  const { facts, lacks } = onPage(start, () => factsIn(start.content, part.facts ?? {}, 'images.facts'));
  const listed = await readList(reading, start, {
    name: 'images',
    part,
    entryOf: (...place) => entryOf(part, ...place),
    beforeNext(soFar, count) {
      if (soFar.length === 1)
        throw new Misfit('the list has one image on a page, so reading it would leaf through the whole book');
      inStep(soFar, count);
    },
  });
  const entries = onPage(start, () => imagesInOrder(listed.entries, listed.count));

  async function imageAt(url: string, place: number): Promise<string> {
    let image = typedAddress(url);
    const own = part.page;
    if (own) {
      const page = await readPage(reading, image, IMAGE_PAGE_KEPT_MS);
      image = onPage(page, () => imageOnPage(page, own, place, entries.length));
    }
    requireOpenToRecipes(reading.caller.requester(), image);
    return image.href;
  }

  let { count } = listed;
  if (count === undefined && part.page?.count) {
    await imageAt(entries[0]?.url ?? '', 1);
    count = entries.length;
  }
  return { facts, lacks: [...lacks.values()], entries, count, pages: listed.pages, imageAt };
}

/** A book's images and facts by the research's recipe for its address. */
export const listByRecipe: ListSource = async (caller, url) => {
  const address = typedAddress(url);
  const recipe = recipeFor(caller.research(), 'images', address);
  if (!recipe?.images) return undefined;
  const { id, images: part, encoding } = recipe;
  const at = address.href;
  requireOpenToRecipes(caller.requester(), address);
  if (!isTested(caller.research(), recipe))
    throw new StromError(
      'recipe-untested',
      `The downloader ${id} has passed no test since it was added or changed.`,
      tell`Try it first: ${step('downloader.test', { id, at })}`,
    );

  const book = await byRecipe(id, at, () => readImages({ caller, encoding }, part, address));
  const targetOf = (url: string, place: number): Target => ({
    url,
    smallest: SMALLEST_SCAN,
    locate: async () => targetAt(await byRecipe(id, at, () => book.imageAt(url, place))),
  });
  const images = book.entries.map(({ url, label }, index) => ({
    labels: label === undefined ? [] : [label],
    target: url === undefined ? undefined : targetOf(url, index + 1),
  }));
  const list = listOf(`The list of the downloader ${id}`, images, book.facts);
  return { ...list, count: book.count, byOrder: !confirmsNumbers(part) };
};
