import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/popup.json';
import type { SiteCard } from '../../../protocol/views.ts';
import { useHost } from '../base/hooks.ts';
import { formatDate, formatDuration, formatNumber, formatTime, textsOf } from '../base/language.ts';
import { pageUrl } from '../base/pages.ts';
import { reasonOf } from '../site/entry-words.ts';
import { useAge } from '../site/use-age.ts';

const t = textsOf(catalogue);

const REFUSALS_SHOWN = 3;

export function Traffic({ card }: { card: SiteCard }): VNode {
  const waitMs = Math.max(card.nextSlotInMs, card.restsForMs) - useAge(card);
  const { value: stopped } = useHost('agent.stopped', {}, ['tabs']);
  const requests = formatNumber(card.requestsThisHour);
  return (
    <section>
      <dl class="figures">
        {!stopped && (
          <div>
            <dt>{t('slot')}</dt>
            <dd>{waitMs > 0 ? t('slot.in', { time: formatDuration(waitMs) }) : t('slot.now')}</dd>
          </div>
        )}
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
