import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/activity.json';
import type { LoggedGroup, LoggedRequest } from '../../../protocol/request-log.ts';
import type { RequestsPage } from '../../../protocol/site-methods.ts';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber, formatTime, textsOf } from '../base/language.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { wayOf } from '../site/entry-words.ts';
import { answerOf, causeOf, evidenceOf, titleOf } from './request-words.ts';

const t = textsOf(catalogue);

/** The address is no link: a click on it would be a request that nobody meant. */
function Request({ request }: { request: LoggedRequest }): VNode {
  const { time, method, url, status, failure, evidence } = request;
  const isTrouble = failure !== null || (status ?? 0) >= 400;
  return (
    <tr>
      <td>
        <time dateTime={time}>{formatTime(time, 'medium')}</time>
      </td>
      <td class="address">
        <code>
          {method} {url}
        </code>
      </td>
      <td>{isTrouble ? <strong class="caution">{answerOf(request)}</strong> : answerOf(request)}</td>
      <td>
        {causeOf(request)}
        {evidence !== 'seen' && <small> · {evidenceOf(request)}</small>}
      </td>
    </tr>
  );
}

function Requests({ group }: { group: number }): VNode {
  const first = useHost('activity.requests', { group, after: null }, ['ledger', 'log']);
  const [extended, setExtended] = useState<RequestsPage>();
  const { run, failure } = useAction();

  const page = extended ?? first.value;
  if (!page) return first.failure ? <FailureNotice failure={first.failure} /> : <Loading />;

  const showMore = (): void =>
    run(async () => {
      const more = await callHost('activity.requests', { group, after: page.next });
      setExtended({ entries: [...page.entries, ...more.entries], next: more.next });
    });

  return (
    <>
      <table class="requests">
        <thead>
          <tr>
            {[t('column.clock'), t('column.address'), t('column.answer'), t('column.cause')].map(
              (heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {page.entries.map((request, index) => (
            <Request key={index} request={request} />
          ))}
        </tbody>
      </table>
      <FailureNotice failure={failure} />
      {page.next && (
        <button type="button" onClick={showMore}>
          {t('more')}
        </button>
      )}
    </>
  );
}

/** A page or a save, which unfolds into its requests. */
export function RequestGroup({ group }: { group: LoggedGroup }): VNode {
  const [isOpen, setOpen] = useState(false);
  const { time, kind, url, requests, unseen, troubles } = group;
  const isDoubtful = unseen === requests;
  return (
    <li class={isDoubtful ? 'caution' : 'good'} data-kind={kind}>
      <time dateTime={time}>{formatTime(time, 'medium')}</time>
      <Icon name={isDoubtful ? 'question' : 'check'} />
      <div>
        <p>
          <strong>{titleOf(group)}</strong> <small>· {wayOf(group)}</small>{' '}
          {unseen > 0 && (
            <span class="chip caution">{t('total.unseen', { number: formatNumber(unseen) })}</span>
          )}{' '}
          {troubles > 0 && (
            <span class="chip caution">{t('troubles', { number: formatNumber(troubles) })}</span>
          )}
        </p>
        <code>{url}</code>
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>{t('requests', { count: requests })}</summary>
          {isOpen && <Requests group={group.id} />}
        </details>
      </div>
    </li>
  );
}
