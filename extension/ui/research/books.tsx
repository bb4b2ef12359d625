import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ExternalLink } from '../base/controls.tsx';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber } from '../base/language.ts';
import { Empty } from '../base/notice.tsx';
import { BookImage } from './book-image.tsx';
import { Answered, Listing } from './parts.tsx';
import { hrefOf } from './route.ts';
import { Strip } from './strip.tsx';
import { t } from './texts.ts';

const SEARCHED_FROM = 12;

export function Books({ research }: { research: string }): VNode {
  const [words, setWords] = useState('');
  const query = useHost('research.books', { research, words }, ['waiting']);
  return (
    <>
      <div class="row">
        <a class="button primary" href={hrefOf('add')}>
          <Icon name="plus" />
          {t('book.add')}
        </a>
        <a class="button" href={hrefOf('import')}>
          <Icon name="folder" />
          {t('import')}
        </a>
        {(words !== '' || (query.value?.total ?? SEARCHED_FROM) >= SEARCHED_FROM) && (
          <input
            class="grow"
            type="search"
            aria-label={t('book.search')}
            placeholder={t('book.search')}
            value={words}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
        )}
      </div>
      <Answered query={query}>
        {(books) =>
          books.total === 0 && words === '' ? (
            <Empty icon="book" title={t('book.none')}>
              {t('book.none.next')}
            </Empty>
          ) : (
            <Listing title={t('screen.books')} list={books} none={t('search.none')}>
              {({ id, title, facts, count, saved }) => (
                <div class="row">
                  <span class="grow">
                    <a href={hrefOf('books', id)}>{title}</a> <small>{facts}</small>
                  </span>
                  <small>
                    {count === null
                      ? t('book.saved', { saved: formatNumber(saved) })
                      : t('book.savedOf', { saved: formatNumber(saved), total: formatNumber(count) })}
                  </small>
                </div>
              )}
            </Listing>
          )
        }
      </Answered>
    </>
  );
}

export function Book({
  research,
  recordset,
  number,
}: {
  research: string;
  recordset: string;
  number: string | undefined;
}): VNode {
  // Leafing leaves no trail for Back to walk.
  const choose = (next: string): void => location.replace(hrefOf('books', recordset, next));
  return (
    <Answered query={useHost('research.book', { research, recordset }, ['waiting'])}>
      {({ title, facts, url, cells }) => {
        const saved = cells.filter((cell) => cell.saved);
        const cell = number === undefined ? saved[0] : saved.find((each) => each.number === number);
        const by = (step: number): (() => void) | undefined => {
          const next = cell ? saved[saved.indexOf(cell) + step] : undefined;
          return next && (() => choose(next.number));
        };
        return (
          <>
            <div class="row links">
              <h2>{title}</h2>
              <small class="grow">{facts}</small>
              <a href={hrefOf('edit', recordset)}>{t('book.edit')}</a>
              <a href={hrefOf('tasks', recordset)}>{t('task.new')}</a>
              {url !== null && <ExternalLink href={url}>{t('inArchive')}</ExternalLink>}
            </div>
            {cells.length > 0 && <Strip cells={cells} current={cell?.number} onChoose={choose} />}
            {cell ? (
              <BookImage {...{ research, recordset, cell }} back={by(-1)} on={by(1)} />
            ) : (
              <Empty
                icon="image"
                title={saved.length === 0 ? t('book.noImages') : t('book.noImage', { number: number ?? '' })}
              >
                {t(saved.length === 0 ? 'book.noImages.next' : 'book.noImage.next')}
              </Empty>
            )}
          </>
        );
      }}
    </Answered>
  );
}
