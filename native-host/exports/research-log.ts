import type { Element } from 'domhandler';
import { formatNumbers } from '../../policy/image-number.ts';
import type { Language } from '../../protocol/language.ts';
import { localDay } from '../platform/local-time.ts';
import { bookOnRecord, listBooks } from '../research/books.ts';
import { citationOfBook } from '../research/citation.ts';
import { coverageOf } from '../research/coverage.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { countedIn, listSearches, searchJson } from '../research/searches.ts';
import type { Search } from '../research/searches.ts';
import { listTasks } from '../research/tasks.ts';
import { asHtml, el, withBreaks } from './markup.ts';
import type { Content } from './markup.ts';
import { factsOf, MADE_BY } from './tree.ts';
import type { Tree, TreeFind, Words } from './tree.ts';

const STYLE = `
body { font: 11pt/1.4 Georgia, serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2rem; border-bottom: 1px solid } h2, h3 { break-after: avoid } h3 { margin-bottom: 0 }
table { width: 100%; border-collapse: collapse; margin: 1rem 0 } tr, article { break-inside: avoid }
th, td { border: 1px solid #999; padding: .3rem .5rem; text-align: left; vertical-align: top; overflow-wrap: break-word }
td:first-child { min-width: 6em } .cited { font-size: 9.5pt; overflow-wrap: anywhere }
blockquote { margin: .5rem 0; padding-left: 1rem; border-left: 3px solid #999; font-style: italic } p { margin: .4rem 0 }`;

function table(headings: string[], rows: Content[][]): Content {
  return (
    rows.length > 0 &&
    el(
      'table',
      {},
      el(
        'thead',
        {},
        el(
          'tr',
          {},
          headings.map((heading) => el('th', { scope: 'col' }, heading)),
        ),
      ),
      el(
        'tbody',
        {},
        rows.map((cells) =>
          el(
            'tr',
            {},
            cells.map((cell) => el('td', {}, cell)),
          ),
        ),
      ),
    )
  );
}

const cited = (text: string): Element => el('p', { class: 'cited' }, text);

/** The citation names only the images that the search counts for. */
function searchRow(research: Research, t: Words, search: Search): Content[] {
  const json = searchJson(research, search);
  const counted = countedIn(json);
  const doubts = (['unseen', 'unconfirmed', 'changed'] as const).map(
    (kind) =>
      json[kind].length > 0 && el('p', {}, t(`search.${kind}`, { numbers: formatNumbers(json[kind]) })),
  );
  const images =
    counted.length > 0 ? t('images', { count: counted.length, numbers: formatNumbers(counted) }) : null;
  return [
    localDay(Date.parse(search.time)),
    [withBreaks(search.query), search.note !== null && el('p', {}, withBreaks(search.note))],
    [
      el('strong', {}, t(`result.${search.result}`)),
      doubts,
      search.result === 'negative' && json.images.length === 0 && el('p', {}, t('search.noImages')),
    ],
    search.book !== null && cited(citationOfBook(research, bookOnRecord(research, search.book), images)),
  ];
}

function findPart(t: Words, find: TreeFind): Element {
  return el(
    'article',
    {},
    el('h3', {}, [find.id, find.title, find.date].filter(Boolean).join(' · ')),
    find.cautions.map((caution) => el('p', {}, el('strong', {}, withBreaks(caution)))),
    el('p', {}, factsOf(t, find).join('; ')),
    find.transcript !== null && el('blockquote', {}, withBreaks(find.transcript)),
    cited(find.citation),
  );
}

/** One page to print: each task with what was searched and found, and how far each book has been read. */
export function researchLog(research: Research, tree: Tree, language: Language): string {
  const { t } = tree;
  const [tasks, searches] = [listTasks(research), listSearches(research)];
  const known = new Set<number | null>(tasks.map(({ id }) => id));
  const workOn = (fits: (task: number | null) => boolean): Content[] => [
    ...[
      table(
        [t('log.date'), t('log.sought'), t('log.result'), t('log.source')],
        searches.filter(({ task }) => fits(task)).map((search) => searchRow(research, t, search)),
      ),
    ].filter(Boolean),
    ...tree.finds.filter(({ task }) => fits(task)).map((find) => findPart(t, find)),
  ];
  const loose = workOn((task) => !known.has(task));
  const books = listBooks(research)
    .filter(({ kind }) => kind === 'book')
    .map((book) => {
      const { searched, savedOnly, unseen, count } = coverageOf(research, book.id);
      return [
        cited(citationOfBook(research, book, null)),
        searched,
        savedOnly,
        count === null ? [unseen, el('p', {}, t('log.noCount'))] : unseen,
      ];
    });
  const title = t('log.title', { name: tree.name });
  const page = el(
    'html',
    { lang: language },
    el(
      'head',
      {},
      el('meta', { charset: 'utf-8' }),
      el('meta', { name: 'generator', content: MADE_BY }),
      el('meta', { name: 'viewport', content: 'width=device-width' }),
      el('title', {}, title),
      el('style', {}, STYLE),
    ),
    el(
      'body',
      {},
      el('h1', {}, title),
      el('p', {}, localDay(tree.time.getTime())),
      tasks.map(({ id, what, state, result }) => [
        el('h2', {}, `${formatId('T', id)} · ${what}`),
        el('p', {}, el('strong', {}, t(`state.${state}`)), result !== null && [': ', withBreaks(result)]),
        workOn((task) => task === id),
      ]),
      loose.length > 0 && [el('h2', {}, t('log.noTask')), loose],
      books.length > 0 && el('h2', {}, t('log.books')),
      table([t('log.source'), t('searched'), t('savedOnly'), t('unseen')], books),
    ),
  );
  return `<!doctype html>\n${asHtml(page)}\n`;
}
