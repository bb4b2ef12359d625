import { factIn } from '../../research/book-facts.ts';
import { yearsIn } from '../download/fact-words.ts';
import type { BookFacts } from '../download/image-list.ts';
import { Misfit } from './misfit.ts';
import { FACTS } from './recipe.ts';
import type { Fact, Locator } from './recipe.ts';
import { nothingAt, onlyOne, textsIn } from './selection.ts';
import type { Piece } from './selection.ts';

/** One that is not found, or is found twice over, is left out, and `lacks` says why. */
export function factsIn(
  piece: Piece,
  locators: Partial<Record<Fact, Locator | undefined>>,
  under: string,
): { facts: BookFacts; lacks: Map<Fact, string> } {
  const facts: BookFacts = {};
  const lacks = new Map<Fact, string>();
  for (const fact of FACTS) {
    const [locator, key] = [locators[fact], `${under}.${fact}`];
    if (!locator) continue;
    try {
      const texts = textsIn(piece, locator, key);
      // A book may be of several villages.
      const text = fact === 'place' ? texts.join(', ') : onlyOne(texts, key);
      if (!text) throw nothingAt(piece, locator, key);
      facts[fact] = factIn({ [fact]: fact === 'years' ? yearsIn(text) : text }, fact) ?? undefined;
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      lacks.set(fact, error.message);
    }
  }
  return { facts, lacks };
}
