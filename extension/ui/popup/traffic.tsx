import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/popup.json';
import type { SiteCard } from '../../../protocol/views.ts';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { formatDate, formatDuration, formatNumber, formatTime, textsOf } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { pageUrl } from '../base/pages.ts';
import { reasonOf } from '../site/entry-words.ts';

const t = textsOf(catalogue);

const REFUSALS_SHOWN = 3;

/** The card's waits are counted from the moment it came. */
function useAge(card: SiteCard): number {
  const cameAt = useMemo(() => performance.now(), [card]);
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 1000);
    return () => clearInterval(timer);
  }, [card]);
  return Math.max(0, now - cameAt);
}

export function Traffic({ card }: { card: SiteCard }): VNode {
  const waitMs = Math.max(card.nextSlotInMs, card.restsForMs) - useAge(card);
  const requests = formatNumber(card.requestsThisHour);
  return (
    <section>
      <dl class="figures">
        <div>
          <dt>{t('slot')}</dt>
          <dd>{waitMs > 0 ? t('slot.in', { time: formatDuration(waitMs) }) : t('slot.now')}</dd>
        </div>
        <div>
          <dt>{t('hour')}</dt>
          <dd>
            {card.perHour === null ? requests : t('hour.of', { requests, limit: formatNumber(card.perHour) })}
          </dd>
        </div>
      </dl>
    </section>
  );
}

export function Rest({ card, onChange }: { card: SiteCard; onChange: () => void }): VNode | null {
  const { run, failure } = useAction();
  const leftMs = card.restsForMs - useAge(card);
  const refused = card.source === 'refusal';
  if (leftMs <= 0 && !refused) return null;
  const lift = (): void => run(() => callHost('site.unblock', { host: card.host }).then(onChange));
  return (
    <section class="stack">
      <Notice
        tone="caution"
        title={refused ? t('rest.refused') : t('rest', { time: formatDuration(leftMs) })}
      >
        <p>{t('rest.why')}</p>
        <div class="row">
          <button type="button" class="small" onClick={lift}>
            {t('rest.lift')}
          </button>
        </div>
      </Notice>
      <FailureNotice failure={failure} />
    </section>
  );
}

export function Refusals({ card }: { card: SiteCard }): VNode | null {
  if (card.refusals.length === 0) return null;
  const today = formatDate(new Date().toISOString());
  return (
    <section class="stack tight">
      <div class="row spread">
        <h2>{t('refusals')}</h2>
        <small>
          <a href={pageUrl('activity', { site: card.site })} target="_blank">
            {t('refusals.all')}
          </a>
        </small>
      </div>
      <ul class="refusals stack tight">
        {card.refusals.slice(0, REFUSALS_SHOWN).map((entry, index) => (
          <li key={index}>
            <span>{reasonOf(entry)}</span>
            <time dateTime={entry.time}>
              {formatDate(entry.time) === today ? formatTime(entry.time) : formatDate(entry.time)}
            </time>
            <small title={entry.url}>{entry.url.replace(/^https?:\/\/[^/]*/, '')}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
