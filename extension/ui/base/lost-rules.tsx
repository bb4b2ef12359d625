import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/pages.json';
import type { LostRules } from '../../../protocol/lost-rules.ts';
import { useAction } from './hooks.ts';
import { callHost } from './host.ts';
import { formatDate, formatTime, textsOf } from './language.ts';
import { FailureNotice } from './notice.tsx';

const t = textsOf(catalogue);

/** The two ways on from lost rules. Starting without them opens closed archives, so it takes a second click. */
export function LostRulesChoice({ copied, isLatest }: LostRules): VNode {
  const { busy, failure, run } = useAction();
  const [warned, setWarned] = useState(false);
  const mend = (how: 'restore' | 'afresh') => (): void => run(() => callHost('link.mendRules', { how }));
  const when = copied && { date: formatDate(copied), time: formatTime(copied) };
  return (
    <>
      <p>{when ? t(isLatest ? 'lost.copy' : 'lost.earlierCopy', when) : t('lost.noCopy')}</p>
      <div class="row">
        {when && (
          <button
            type="button"
            class="primary"
            data-mend="restore"
            aria-disabled={busy}
            onClick={mend('restore')}
          >
            {t('lost.restore')}
          </button>
        )}
        <button type="button" data-mend="ask" aria-expanded={warned} onClick={() => setWarned(!warned)}>
          {t('lost.afresh')}
        </button>
      </div>
      {warned && (
        <div class="stack tight">
          <p role="alert">{t('lost.warning')}</p>
          <div class="row">
            <button
              type="button"
              class="danger"
              data-mend="afresh"
              aria-disabled={busy}
              onClick={mend('afresh')}
            >
              {t('lost.confirm')}
            </button>
          </div>
        </div>
      )}
      <FailureNotice failure={failure} />
    </>
  );
}
