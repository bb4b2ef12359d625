import { formatNumbers } from '../../../policy/image-number.ts';
import type { Region, Size } from '../../../policy/region.ts';
import { matcherFor } from '../../../policy/typed-text.ts';
import { excerpt } from '../../../policy/words.ts';
import type { Language } from '../../../protocol/language.ts';
import type {
  FindInFull,
  FindLine,
  RESEARCH_METHODS,
  SearchLine,
  TaskLine,
} from '../../../protocol/research-methods.ts';
import type { Result } from '../../../protocol/rpc.ts';
import { bookOnRecord } from '../../research/books.ts';
import { checkFiles } from '../../research/file-check.ts';
import { namesOf, textsOf } from '../../research/find-text.ts';
import { citationOfFind, cutoutsOfFind, pictureOfFind } from '../../research/find-view.ts';
import { findsToReview, getFind, listFinds } from '../../research/finds.ts';
import type { Find } from '../../research/finds.ts';
import { formatId } from '../../research/ids.ts';
import { heldImage } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { countedIn, listSearches, searchJson } from '../../research/searches.ts';
import type { Search } from '../../research/searches.ts';
import { listTasks } from '../../research/tasks.ts';
import type { Task } from '../../research/tasks.ts';
import { sha256Of } from '../../scans/intake/sha256.ts';
import { firstOf } from './first-of.ts';

const [MOST_FINDS, MOST_SEARCHES, MOST_NOTES] = [100, 20, 50];

export type Answer<Name extends keyof typeof RESEARCH_METHODS> = Result<typeof RESEARCH_METHODS, Name>;

export function findLine(find: Find, changed = find.changed): FindLine {
  const { id, event, date, rejected, confirmed } = find;
  const state = rejected ? 'rejected' : changed ? 'changed' : confirmed ? 'confirmed' : 'unconfirmed';
  return { id: formatId('F', id), event, names: excerpt(namesOf(find), 200), date, state };
}

export const versionOf = (find: Find): string => sha256Of(JSON.stringify(find));

export function sharesOf({ width, height }: Size, area: Region | undefined): Region | null {
  return area
    ? { x: area.x / width, y: area.y / height, width: area.width / width, height: area.height / height }
    : null;
}

export function findInFull(research: Research, id: number, language: Language): FindInFull {
  const { book, number } = getFind(research, id);
  checkFiles(research, { book, numbers: [number] }, 'presence');
  const find = getFind(research, id);
  const picture = pictureOfFind(research, find);
  const { image, area } = cutoutsOfFind(research, picture).at(-1) ?? { image: picture.image };
  const { text: citation, link } = citationOfFind(research, picture, language);
  const task =
    find.task === null
      ? undefined
      : research.db.get<{ what: string }>(
          'SELECT what FROM tasks WHERE id = ? AND removed IS NULL',
          find.task,
        );
  const held = heldImage(research, book, number);
  return {
    ...findLine(find, picture.changed),
    version: versionOf(find),
    draft: {
      event: find.event,
      person: find.people.map(({ name, role, written }) => ({
        name,
        role: role ?? '',
        written: written ?? '',
      })),
      date: find.date ?? '',
      secondDate: find.secondDate ?? '',
      place: find.place ?? '',
      house: find.house ?? '',
      transcript: find.transcript ?? '',
      doubt: find.doubt ?? '',
    },
    recordset: formatId('B', book),
    ...{ number, citation, link, remark: find.remark },
    isReplaced: picture.changed && held !== undefined && !held.fault,
    task: task ? { id: formatId('T', find.task ?? 0), what: task.what } : null,
    scan: image.fault ? null : { record: image.id, sha256: image.sha256 },
    isWhole: image.region === null,
    lines: sharesOf(image, area),
  };
}

function searchLine(research: Research, search: Search): SearchLine {
  const json = searchJson(research, search);
  const counted = new Set(countedIn(json));
  const { id, result, time, recordset } = json;
  return {
    ...{ id, result, time, recordset },
    query: excerpt(search.query, 300),
    book: search.book === null ? null : excerpt(bookOnRecord(research, search.book).title, 120),
    searched: excerpt(formatNumbers([...counted]), 300),
    notSearched: excerpt(formatNumbers(json.images.filter((number) => !counted.has(number))), 300),
    first: [...counted][0] ?? null,
  };
}

export function taskLine({ id, what, state, result }: Task): TaskLine {
  return { id: formatId('T', id), what: excerpt(what, 500), state, result: result && excerpt(result, 500) };
}

export function reviewOf(research: Research): Answer<'research.review'> {
  const { finds, total } = findsToReview(research, MOST_FINDS);
  const tasks = listTasks(research);
  const inVain = listSearches(research).filter(
    ({ result }) => result === 'negative' || result === 'inconclusive',
  );
  return {
    finds: { first: finds.map((find) => findLine(find)), total },
    inVain: firstOf(inVain.reverse(), MOST_SEARCHES / 2, (search) => searchLine(research, search)),
    waiting: firstOf(
      tasks.filter(({ state }) => state === 'waiting'),
      MOST_SEARCHES / 2,
      taskLine,
    ),
    hasTasks: tasks.length > 0,
  };
}

/** The latest first. Without words it gives every find, and nothing else. */
export function matchesIn(research: Research, words: string): Answer<'research.search'> {
  const matches = matcherFor(words);
  const finds = listFinds(research).filter((find) =>
    matches(`${formatId('F', find.id)} F${find.id} ${textsOf(find)} ${find.remark ?? ''}`),
  );
  const isAsked = words.trim() !== '';
  const searches = isAsked
    ? listSearches(research).filter(({ query, note }) => matches(`${query} ${note ?? ''}`))
    : [];
  const sql = `SELECT task, what, text, text AS words FROM notes JOIN tasks ON tasks.id = task WHERE removed IS NULL
    UNION ALL SELECT id, what, coalesce(result, ''), what || ' ' || coalesce(result, '') FROM tasks WHERE removed IS NULL ORDER BY 1 DESC`;
  const notes = isAsked
    ? research.db.all<{ task: number; what: string; text: string; words: string }>(sql)
    : [];
  return {
    finds: firstOf(finds.reverse(), MOST_FINDS, (find) => findLine(find)),
    searches: firstOf(searches.reverse(), MOST_SEARCHES, (search) => searchLine(research, search)),
    notes: firstOf(
      notes.filter((note) => matches(note.words)),
      MOST_NOTES,
      ({ task, what, text }) => ({
        task: formatId('T', task),
        what: excerpt(what, 200),
        text: excerpt(text, 2000),
      }),
    ),
  };
}
