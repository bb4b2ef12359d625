import { parseAddress } from '../../policy/address.ts';
import { foldText } from '../../policy/typed-text.ts';

const SHORTEST_STEM = 3;

/** What a Slavic place name keeps in every case: Praha, Prahy and Praze share it, and so do Hradec and Hradci. */
function stemOf(word: string): string {
  return word
    .replace(/(?:[aei]ch|i[eu]|[aeiouyаеиіоуыя])$/, '')
    .replace(/[eеіо](?=.$)/, '')
    .replace(/[gh]$/, 'z')
    .replace(/k$/, 'c');
}

/** Whether an archive's name or host has every word of the query, whatever the accents, letter case and ending. */
export function hasWords({ host, name }: { host: string; name: string | null }, query: string): boolean {
  const text = foldText(`${name ?? ''} ${host}`);
  const stems = text
    .split(' ')
    .map(stemOf)
    .filter(({ length }) => length >= SHORTEST_STEM);
  return foldText(query)
    .split(' ')
    .every((word) => text.includes(word) || stems.includes(stemOf(word)));
}

/** A bare word parses as a host too, but is meant as a name. */
export function isName(typed: string): boolean {
  return (
    /^[\p{L}\p{M}][\p{L}\p{M}\p{N} .,'’()-]*$/u.test(typed) &&
    typed !== 'localhost' &&
    !parseAddress(typed)?.host.includes('.')
  );
}
