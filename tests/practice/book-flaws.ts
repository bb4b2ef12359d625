import { shows } from './seeded-books.ts';

/** An image past the book's end is marked blank, as the advice has it. */
export const readerOf = (book) => (image) => book.images[image - 1] ?? null;

/** The first year that this reader reads is so many years out. */
export function misreaderOf(book, slip) {
  let readings = 0;
  return (image) => {
    const seen = readerOf(book)(image);
    return seen && readings++ === 0 ? { ...seen, from: seen.from + slip, to: seen.to + slip } : seen;
  };
}

/** The book after the leaves with the year that is sought were lost. */
export function withoutSought(book) {
  const images = book.images.filter((image) => !shows(image, book.sought));
  return { ...book, images, count: images.length };
}
