import { stemOf } from './scan-name.ts';

export interface NamedImage {
  name: string;
  number: string;
}

/** Each run of digits in a name, with the name around it: `N12_0040` is 12 in `N/_0040`, and 40 in `N12_/`. */
function readingsOf(name: string): { form: string; number: string }[] {
  const stem = stemOf(name).toLowerCase();
  return [...stem.matchAll(/(?<!\d)\d{1,6}(?!\d)/g)].map(({ 0: digits, index }) => ({
    form: `${stem.slice(0, index)}/${stem.slice(index + digits.length)}`,
    number: String(Number(digits)),
  }));
}

/**
 * Reads names that are formed like those of a book's confirmed images. A form counts once two of them
 * hold their number in it, and none holds another.
 */
export function nameReader(known: readonly NamedImage[]): (name: string) => string | undefined {
  const borneOut = new Map<string, Set<number>>();
  const belied = new Set<string>();
  for (const image of known) {
    for (const { form, number } of readingsOf(image.name)) {
      if (number === image.number)
        borneOut.set(form, (borneOut.get(form) ?? new Set<number>()).add(Number(number)));
      else belied.add(form);
    }
  }
  function counts(form: string): boolean {
    const numbers = [...(borneOut.get(form) ?? [])];
    // A scanner that calls its files 1, 2, 3 agrees with the first images of any book.
    return !belied.has(form) && numbers.length > 1 && numbers.some((number) => number > numbers.length);
  }
  return (name) => {
    const [only, other] = readingsOf(name).filter(({ form }) => counts(form));
    return other ? undefined : only?.number;
  };
}
