import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { addressesOf, getBook } from './books.ts';
import type { Research } from './research.ts';
import type { Wait } from './waits.ts';

/** Where the wait is: the address that it names, then its book's, then its archive's. */
export function addressesOfWait(research: Research, wait: Wait): Address[] {
  const own = wait.url === null ? undefined : parseAddress(wait.url);
  return [
    ...(own ? [own] : []),
    ...(wait.book === null ? [] : addressesOf(research, getBook(research, wait.book))),
  ];
}
