import { step, tell } from '../../../policy/advice.ts';
import type { Address } from '../../../policy/address.ts';
import type { Detail } from '../../../policy/detail.ts';
import type { RegionWish } from '../../../policy/region.ts';
import { usageError } from '../../../protocol/errors.ts';
import { getBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { formatId, parseId } from '../../research/ids.ts';
import { typedAddress, typedRegion } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { getUnfinishedTask, onlyBookOf } from '../../research/tasks.ts';
import { waitOf } from '../../research/waits.ts';
import { typedRange } from './typed-range.ts';
import type { Range } from './typed-range.ts';

/** What was typed for one save. */
export interface SaveRequest {
  image: string;
  at?: string | undefined;
  region?: string | undefined;
  detail?: Detail | undefined;
}

export interface TaskSaveRequest extends SaveRequest {
  task: string;
  recordset?: string | undefined;
  via?: 'host' | 'downloads' | undefined;
  replace?: boolean | undefined;
}

/** A request, read and checked. */
export interface Job {
  research: Research;
  task: number;
  book: Book;
  range: Range;
  at: Address | undefined;
  region: RegionWish | undefined;
  detail: Detail | undefined;
  via: 'host' | 'downloads';
  replace: boolean;
}

function bookFor(research: Research, task: number, typed: string | undefined, { book }: Range): Book {
  const named = typed === undefined ? book : parseId('B', typed);
  if (book !== undefined && book !== named)
    throw usageError('--image and --recordset name different books.', 'Name the book once.');
  const id = named ?? waitOf(research, task)?.book ?? onlyBookOf(research, task);
  if (id !== undefined) return getBook(research, id);
  const hint = tell`Give it with --recordset; see: ${step('recordset.list')}`;
  throw usageError(`${formatId('T', task)} does not say which book the image belongs to.`, hint);
}

export function jobOf(research: Research, typed: TaskSaveRequest): Job {
  const { via = 'host', detail, replace = false } = typed;
  const range = typedRange(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  if (via === 'downloads' && (region ?? replace))
    throw usageError('--region and --replace do not go through Downloads.', 'Leave out --via downloads.');
  const task = getUnfinishedTask(research, parseId('T', typed.task)).id;
  const book = bookFor(research, task, typed.recordset, range);
  const at = typed.at === undefined ? undefined : typedAddress(typed.at);
  return { research, task, book, range, at, region, detail, via, replace };
}
