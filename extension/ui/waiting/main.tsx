import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { failureText } from '../../../protocol/errors.ts';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber } from '../base/language.ts';
import { Empty, FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { mount, Page } from '../base/page.tsx';
import { ArchiveGroup } from './archive-group.tsx';
import { DownloadOffers } from './download-offer.tsx';
import { Flags } from './mend-flags.tsx';
import { MendingNotice, TellMending } from './mend-outcome.tsx';
import type { Mending } from './mend-outcome.tsx';
import { PutRight } from './mend-section.tsx';
import { OutcomeNotice, TellOutcome } from './outcome.tsx';
import type { Outcome } from './outcome.tsx';
import { t } from './texts.ts';
import { Unconfirmed } from './unconfirmed.tsx';
import { tasksIn, useList } from './use-list.ts';
import './waiting.css';
import './mending.css';

const TASKS_AT_FIRST = 12;
const TASKS_MORE = 50;

function WhatWaits(): VNode {
  const [wanted, setWanted] = useState(TASKS_AT_FIRST);
  const [search, setSearch] = useState('');
  const [{ outcome, mending }, setLast] = useState<{ outcome?: Outcome; mending?: Mending }>({});
  const researches = useHost('mending.researches', {}, ['waiting']).value ?? [];
  const { list, failure } = useList(wanted, search);
  const hidden = list ? list.matching - tasksIn(list) : 0;

  const dock = (
    <>
      {outcome && <OutcomeNotice outcome={outcome} onClose={() => setLast({})} />}
      {mending && <MendingNotice mending={mending} onClose={() => setLast({})} />}
      <DownloadOffers sites={list?.sites ?? []} />
    </>
  );

  return (
    <TellOutcome.Provider value={(told) => setLast({ outcome: told })}>
      <TellMending.Provider value={(told) => setLast({ mending: told })}>
        <Page
          name="waiting"
          title={t('title')}
          lead={list?.total ? t('lead', { count: list.total }) : undefined}
          dock={dock}
        >
          <FailureNotice failure={failure} />
          {!list && !failure && <Loading />}
          {list?.unreadable.map(({ dir, message, hint }) => (
            <Notice key={dir} tone="caution" title={t('unreadable', { dir })}>
              <p lang="en">{failureText({ message, hint })}</p>
            </Notice>
          ))}
          {list && (list.total > TASKS_AT_FIRST || search !== '') && (
            <input
              type="search"
              aria-label={t('search')}
              placeholder={t('search')}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          )}
          {list?.total === 0 &&
            list.unconfirmed.length === 0 &&
            researches.every(({ flagged }) => flagged === 0) && (
              <Empty title={t('empty.title')}>{t('empty.text')}</Empty>
            )}
          {list && list.total > 0 && list.matching === 0 && (
            <Empty icon="question" title={t('noMatch.title')}>
              {t('noMatch.text')}
            </Empty>
          )}
          {list?.groups.map((group) => (
            <ArchiveGroup key={group.key} group={group} nameResearch={list.researches > 1} />
          ))}
          {hidden > 0 && (
            <button type="button" onClick={() => setWanted(wanted + TASKS_MORE)}>
              <Icon name="plus" />
              {t('showMore', { count: formatNumber(hidden) })}
            </button>
          )}
          <Flags researches={researches} />
          <Unconfirmed books={list?.unconfirmed ?? []} />
          <PutRight researches={researches} />
        </Page>
      </TellMending.Provider>
    </TellOutcome.Provider>
  );
}

// A file dropped beside its task would otherwise be opened by the browser.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
}
mount(t('title'), <WhatWaits />);
