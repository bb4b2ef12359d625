import type { FlagView } from '../../protocol/mending-methods.ts';
import { formatId } from './ids.ts';
import { rangeId } from './images.ts';
import { listFlags } from './readings.ts';
import type { Research } from './research.ts';
import { getSearch } from './searches.ts';
import { getTask } from './tasks.ts';

/** The searches and finished tasks that need another look, as they are shown. */
export function flagsJson(research: Research): FlagView[] {
  return listFlags(research).map(({ kind, id, images: places }) => {
    const books = [...new Set(places.map(({ book }) => book))];
    const images = books.map((book) => rangeId(places.filter((place) => place.book === book))).join(' ');
    if (kind === 'task') {
      const { what, result } = getTask(research, id);
      return { kind, id: formatId('T', id), text: what, result, images };
    }
    const { query, result } = getSearch(research, id);
    return { kind, id: formatId('Q', id), text: query, result, images };
  });
}
