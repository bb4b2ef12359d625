import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/site.json';
import type { SiteCard } from '../../../protocol/views.ts';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { formatDuration, textsOf } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { useAge } from './use-age.ts';

const t = textsOf(catalogue);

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
