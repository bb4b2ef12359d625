import { nameReader } from '../../policy/name-form.ts';
import { isConfirmed } from '../../policy/numbered-by.ts';
import { listImages } from './images.ts';
import type { Research } from './research.ts';

/** Reads a number from a name such as `N12_0042.jpg`, if the book's confirmed files are named so. */
export function namesOfBook(research: Research, book: number): ReturnType<typeof nameReader> {
  let read: ReturnType<typeof nameReader> | undefined;
  const known = (): Parameters<typeof nameReader>[0] =>
    listImages(research, book)
      .filter((image) => isConfirmed(image) && image.superseded === null && image.source.page === undefined)
      .flatMap(({ source: { file }, number }) => (file === undefined ? [] : { name: file, number }));
  return (name) => (read ??= nameReader(known()))(name);
}
