import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/popup.json';
import { parseAddress } from '../../../policy/address.ts';
import { forbiddingPattern } from '../../../policy/forbidden-path.ts';
import type { SiteCard } from '../../../protocol/views.ts';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { Empty, FailureNotice, Loading } from '../base/notice.tsx';
import type { TabState } from '../base/page-protocol.ts';
import { ArchiveHeading, meaningOf, Quote, Terms } from '../site/archive-facts.tsx';
import { PermissionSection } from '../site/permission-section.tsx';
import { Rest } from '../site/rest.tsx';
import { Refusals, Traffic } from './traffic.tsx';

const t = textsOf(catalogue);

export function NothingToDo({ children }: { children?: ComponentChildren }): VNode {
  return (
    <Empty title={t('nothing')}>
      <p>{t('nothing.next')}</p>
      {children}
    </Empty>
  );
}

function isOfInterest(card: SiteCard): boolean {
  const touched = card.requestsThisHour + card.refusals.length + card.restsForMs > 0;
  return card.isArchive || card.permission !== null || touched;
}

export function Site({ url, owner }: { url: string; owner: TabState['owner'] }): VNode {
  const address = parseAddress(url);
  // The path may be the human's own business, and the host needs none of it.
  const { value: card, failure, reload } = useHost('site.card', { url: address?.origin ?? '' }, ['ledger']);
  const [wanted, setWanted] = useState(owner !== 'human');

  if (!address) return <NothingToDo />;
  if (!card) {
    return failure ? (
      <section>
        <FailureNotice failure={failure} />
      </section>
    ) : (
      <Loading />
    );
  }
  if (!wanted && !isOfInterest(card)) {
    return (
      <NothingToDo>
        <button type="button" class="quiet small" onClick={() => setWanted(true)}>
          {t('nothing.rules')}
        </button>
      </NothingToDo>
    );
  }

  const opens = card.waysOnOffer.length > 0;
  return (
    <>
      <section class="stack">
        <ArchiveHeading card={card} as="h1" />
        <p>{meaningOf(card)}</p>
        {opens && forbiddingPattern(card.forbiddenPaths, address) !== undefined && (
          <p class="with-icon bad">
            <Icon name="barred" />
            {t('pathClosed')}
          </p>
        )}
        {!opens && card.quote !== null && <Quote card={card} />}
        <Terms card={card} />
      </section>
      <Rest card={card} onChange={reload} />
      {opens && <PermissionSection card={card} onChange={reload} />}
      {opens && card.permission?.way !== 'manual' && <Traffic card={card} />}
      <Refusals card={card} />
    </>
  );
}
