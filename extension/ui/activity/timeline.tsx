import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/activity.json';
import type { ActivityPage } from '../../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { formatDate, formatTime, textsOf } from '../base/language.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { kindOf, reasonOf, wayOf } from '../site/entry-words.ts';

const t = textsOf(catalogue);

function byDay(entries: ActivityEntry[]): [string, ActivityEntry[]][] {
  const days = new Map<string, ActivityEntry[]>();
  for (const entry of entries) {
    const day = formatDate(entry.time);
    const ofDay = days.get(day) ?? [];
    ofDay.push(entry);
    days.set(day, ofDay);
  }
  return [...days];
}

/** The address is no link: a click on it would be a request that nobody meant. */
function Entry({ entry }: { entry: ActivityEntry }): VNode {
  const refused = entry.kind === 'refused';
  const trouble = entry.status !== null && entry.status >= 400;
  return (
    <li class={refused ? 'bad' : 'good'} data-kind={entry.kind}>
      <time dateTime={entry.time}>{formatTime(entry.time, 'medium')}</time>
      <Icon name={refused ? 'barred' : 'check'} />
      <div>
        <p>
          <strong>{kindOf(entry)}</strong>
          {refused && `: ${reasonOf(entry)}`} <small>· {wayOf(entry)}</small>{' '}
          {trouble && <span class="chip caution">{t('status', { status: String(entry.status) })}</span>}
        </p>
        <code>{entry.url}</code>
      </div>
    </li>
  );
}

export function Timeline({ site }: { site: string }): VNode {
  const latest = useHost('activity.list', { site, before: null }, ['ledger']);
  // Once the reader has gone further back, new entries no longer move the page under their eyes.
  const [extended, setExtended] = useState<ActivityPage>();
  const { run, failure } = useAction();

  const page = extended ?? latest.value;
  if (!page) return latest.failure ? <FailureNotice failure={latest.failure} /> : <Loading />;

  const showOlder = (): void =>
    run(async () => {
      const older = await callHost('activity.list', { site, before: page.next });
      setExtended({ entries: [...page.entries, ...older.entries], next: older.next });
    });

  return (
    <>
      {byDay(page.entries).map(([day, entries]) => (
        <section key={day} class="stack">
          <h2>{day}</h2>
          <ol class="card divided timeline">
            {entries.map((entry, index) => (
              <Entry key={index} entry={entry} />
            ))}
          </ol>
        </section>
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
