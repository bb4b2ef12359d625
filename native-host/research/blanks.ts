import type { Advice, Step } from '../../policy/advice.ts';
import { formatNumbers } from '../../policy/image-number.ts';
import { formatId } from './ids.ts';

/** What a command was about when it was refused. */
export interface Sought {
  task: number;
  book: number;
  numbers: readonly string[];
  /** The page that a human could be asked to check. */
  address?: string;
}

/** The rules know no ids, so their advice leaves blanks. With them filled, it can be run as it is. */
export function withBlanksFilled(advice: Advice, { task, book, numbers, address }: Sought): Advice {
  const recordset = formatId('B', book);
  const images = `${recordset}:${formatNumbers(numbers).replaceAll(' ', '')}`;
  const everywhere: Step['input'] = {
    task: formatId('T', task),
    recordset,
    images,
    image: numbers[0],
    check: address,
  };
  function filled({ operation, input, blanks }: Step): Step {
    const known = operation === 'recordset.record' ? { ...everywhere, id: recordset } : everywhere;
    const given = Object.entries(known).filter(([name, value]) => name in blanks && value !== undefined);
    const left = Object.entries(blanks).filter(([name]) => known[name] === undefined);
    return { operation, input: { ...input, ...Object.fromEntries(given) }, blanks: Object.fromEntries(left) };
  }
  if (typeof advice === 'string') return advice;
  return { pieces: advice.pieces.map((piece) => (typeof piece === 'string' ? piece : filled(piece))) };
}
