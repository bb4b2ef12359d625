import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/site.json';
import type { SiteCard } from '../../../protocol/views.ts';
import { ExternalLink } from '../base/controls.tsx';
import { Icon } from '../base/icon.tsx';
import { formatDate, textsOf } from '../base/language.ts';
import { TierChip } from '../base/tier-chip.tsx';

const t = textsOf(catalogue);

/** A record's name is the agent's wording, so the host that the rules hold for always stands beside it. */
export function ArchiveHeading({ card, as: Heading }: { card: SiteCard; as: 'h1' | 'h2' }): VNode {
  return (
    <div class="stack tight">
      <Heading class="archive-name">{card.name ?? card.host}</Heading>
      <div class="row">
        <TierChip tier={card.tier} />
        {card.browserOnly && card.waysOnOffer.length > 0 && <span class="chip">{t('browserOnly')}</span>}
        {card.name !== null && <small>{card.host}</small>}
      </div>
    </div>
  );
}

/** What the tier means here. A site closed from its root is closed whatever its tier. */
export function meaningOf(card: SiteCard): string {
  if (card.tier === 'manual' || card.tier === 'forbidden') return t(`meaning.${card.tier}`);
  if (card.waysOnOffer.length === 0) return t('meaning.closed');
  return t(card.browserOnly ? 'meaning.browserOnly' : `meaning.${card.tier}`);
}

/** Who says so, and where to read it. */
export function Terms({ card }: { card: SiteCard }): VNode {
  const isRobotsFile = card.termsUrl?.endsWith('/robots.txt');
  return (
    <div class="stack tight">
      {card.termsUrl !== null && (
        <p>
          <ExternalLink href={card.termsUrl}>{t(isRobotsFile ? 'terms.robots' : 'terms.read')}</ExternalLink>
        </p>
      )}
      <small>
        {t(`source.${card.source}`)}
        {card.checked !== null && ` ${t('terms.checked', { date: formatDate(card.checked) })}`}
      </small>
    </div>
  );
}

export function Quote({ card }: { card: SiteCard }): VNode | null {
  if (card.quote !== null) return <blockquote lang="">{card.quote}</blockquote>;
  if (card.termsUrl !== null) return null;
  return (
    <p class="with-icon caution">
      <Icon name="warning" />
      {t('terms.none')}
    </p>
  );
}
