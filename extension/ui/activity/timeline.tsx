import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/activity.json';
import type { ActivityDay, ActivityPage } from '../../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { formatDate, formatTime, textsOf } from '../base/language.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { reasonOf, wayOf } from '../site/entry-words.ts';
import { RequestGroup } from './request-group.tsx';
import { TotalChips } from './total-chips.tsx';

const t = textsOf(catalogue);

/** A day may go on in the older stretch. */
function joined(shown: ActivityDay[], older: ActivityDay[]): ActivityDay[] {
  const [last, [first, ...rest]] = [shown.at(-1), older];
  if (!first || last?.day !== first.day) return [...shown, ...older];
  const groups = [...last.groups, ...first.groups];
  return [
    ...shown.slice(0, -1),
    { ...last, groups, refusals: [...last.refusals, ...first.refusals] },
    ...rest,
  ];
}

function Refusal({ entry }: { entry: ActivityEntry }): VNode {
  return (
    <li class="bad" data-kind={entry.kind}>
      <time dateTime={entry.time}>{formatTime(entry.time, 'medium')}</time>
      <Icon name="barred" />
      <div>
        <p>
          <strong>{reasonOf(entry)}</strong> <small>· {wayOf(entry)}</small>
        </p>
        <code>{entry.url}</code>
      </div>
    </li>
  );
}

function Day({ day: { day, totals, groups, refusals } }: { day: ActivityDay }): VNode {
  return (
    <section class="stack day">
      <div class="row">
        <h2>{formatDate(day)}</h2>
        <TotalChips totals={totals} />
      </div>
      {groups.length > 0 && (
        <ol class="card divided timeline">
          {groups.map((group) => (
            <RequestGroup key={group.id} group={group} />
          ))}
        </ol>
      )}
      {refusals.length > 0 && (
        <>
          <h3>{t('refusals')}</h3>
          <ol class="card divided timeline refusals">
            {refusals.map((entry, index) => (
              <Refusal key={index} entry={entry} />
            ))}
          </ol>
        </>
      )}
    </section>
  );
}

export function Timeline({ site }: { site: string }): VNode {
  const latest = useHost('activity.list', { site, before: null }, ['ledger', 'log']);
  // Once the reader has gone further back, new entries no longer move the page under their eyes.
  const [extended, setExtended] = useState<ActivityPage>();
  const { run, failure } = useAction();

  const page = extended ?? latest.value;
  if (!page) return latest.failure ? <FailureNotice failure={latest.failure} /> : <Loading />;

  const showOlder = (): void =>
    run(async () => {
      const older = await callHost('activity.list', { site, before: page.next });
      setExtended({ days: joined(page.days, older.days), next: older.next });
    });

  return (
    <>
      {page.days.map((day) => (
        <Day key={day.day} day={day} />
      ))}
      <FailureNotice failure={failure} />
      {page.next && (
        <button type="button" onClick={showOlder}>
          {t('older')}
        </button>
      )}
    </>
  );
}
