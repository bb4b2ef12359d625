import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FindLine } from '../../../protocol/research-methods.ts';
import { useHost } from '../base/hooks.ts';
import { formatNumber } from '../base/language.ts';
import { Empty } from '../base/notice.tsx';
import { pageUrl } from '../base/pages.ts';
import { FindCard } from './find-card.tsx';
import { useKeys } from './keys.ts';
import { Answered, FindRow, Listing, SearchRow, TaskRow } from './parts.tsx';
import { hrefOf } from './route.ts';
import { LastRun } from './run-panel.tsx';
import { t } from './texts.ts';
import { Tool } from './viewer.tsx';

/** A find that is judged leaves the queue and the next takes its place. An undo brings it back there. */
function Queue({
  research,
  finds,
  total,
}: {
  research: string;
  finds: FindLine[];
  total: number;
}): VNode | null {
  const [wished, setWished] = useState(0);
  const [held, setHeld] = useState<string>();
  const at = Math.min(wished, finds.length - 1);
  const id = held ?? finds[at]?.id;
  const by = (step: number): (() => void) | undefined =>
    held === undefined && finds[at + step] ? () => setWished(at + step) : undefined;
  const [back, on] = [by(-1), by(1)];
  useKeys({ k: back, j: on });
  if (id === undefined) return null;
  return (
    <FindCard research={research} id={id} onBusy={(isBusy) => setHeld(isBusy ? id : undefined)}>
      <div class="row leafing">
        {' '}
        <Tool icon="left" label={t('review.back')} disabled={!back} onClick={() => back?.()} />
        <small>{t('review.place', { at: at + 1, total: formatNumber(total) })}</small>
        <Tool icon="right" label={t('review.on')} disabled={!on} onClick={() => on?.()} />
      </div>{' '}
    </FindCard>
  );
}

export function Review({ research }: { research: string }): VNode {
  return (
    <Answered query={useHost('research.review', { research }, ['waiting'])}>
      {({ finds, inVain, waiting, hasTasks }) => (
        <>
          <LastRun research={research} />
          {finds.total > 0 ? (
            <Queue research={research} finds={finds.first} total={finds.total} />
          ) : (
            <Empty title={t(hasTasks ? 'review.none' : 'review.new')}>
              <p>{t(hasTasks ? 'review.none.next' : 'review.new.next')}</p>
              <a class="button primary" href={hrefOf(hasTasks ? 'tasks' : 'books')}>
                {t(hasTasks ? 'screen.tasks' : 'screen.books')}
              </a>
            </Empty>
          )}
          <div class="columns">
            {finds.total > 1 && (
              <Listing title={t('review.queue')} list={{ ...finds, first: finds.first.slice(0, 10) }}>
                {(find) => <FindRow find={find} />}
              </Listing>
            )}
            <Listing title={t('review.inVain')} list={inVain}>
              {(search) => <SearchRow search={search} />}
            </Listing>
            <Listing
              title={t('review.waiting')}
              list={waiting}
              foot={<a href={pageUrl('waiting')}>{t('review.toWaiting')}</a>}
            >
              {(task) => <TaskRow task={task} />}
            </Listing>
          </div>
        </>
      )}
    </Answered>
  );
}
