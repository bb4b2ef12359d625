import { formatNumbers } from '../../policy/image-number.ts';
import { shellWord } from '../../policy/words.ts';
import { formatId } from './ids.ts';

/** What a command was about when it was refused. */
export interface Sought {
  task: number;
  book: number;
  numbers: readonly string[];
  /** The page that a human could be asked to check. */
  address?: string;
}

const BLANK = /<task>|<book>|(?<=:|--image )<numbers?>|(?<=--check )<address>/g;

/** The rules know no ids, so their advice leaves blanks. With them filled, it can be run as it is. */
export function withBlanksFilled(advice: string, { task, book, numbers, address }: Sought): string {
  const words: Record<string, string | undefined> = {
    '<task>': formatId('T', task),
    '<book>': formatId('B', book),
    '<number>': numbers[0],
    '<numbers>': formatNumbers(numbers).replaceAll(' ', ''),
    '<address>': address && shellWord(address),
  };
  return advice.replace(BLANK, (blank) => words[blank] ?? blank);
}
