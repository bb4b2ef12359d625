import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useHost } from '../base/hooks.ts';
import { Empty } from '../base/notice.tsx';
import { Answered, FindRow, Listing, SearchRow } from './parts.tsx';
import { hrefOf } from './route.ts';
import { t } from './texts.ts';

export function Search({ research, words = '' }: { research: string; words?: string | undefined }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  return (
    <>
      <input
        ref={input}
        type="search"
        aria-label={t('search.what')}
        placeholder={t('search.what')}
        defaultValue={words}
        onInput={(event) => location.replace(hrefOf('search', event.currentTarget.value))}
      />
      <Answered query={useHost('research.search', { research, words }, ['waiting'])}>
        {({ finds, searches, notes }) =>
          finds.total + searches.total + notes.total === 0 ? (
            <Empty icon="search" title={t(words === '' ? 'search.noFinds' : 'search.none')}>
              {t(words === '' ? 'search.noFinds.next' : 'search.none.next')}
            </Empty>
          ) : (
            <>
              <Listing title={t('screen.search')} list={finds}>
                {(find) => <FindRow find={find} />}
              </Listing>
              <Listing title={t('search.searches')} list={searches}>
                {(search) => <SearchRow search={search} />}
              </Listing>
              <Listing title={t('search.notes')} list={notes}>
                {({ task, what, text }) => (
                  <div class="stack tight">
                    <small>{`${task} ${what}`}</small>
                    <p class="typed">{text}</p>
                  </div>
                )}
              </Listing>
            </>
          )
        }
      </Answered>
    </>
  );
}
