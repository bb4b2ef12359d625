import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { SEARCH_RESULTS } from '../../../protocol/mending-methods.ts';
import type { FlagView, ResearchToMend } from '../../../protocol/mending-methods.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice } from '../base/notice.tsx';
import { useMending } from './mend-outcome.tsx';
import { readable, t } from './mend-texts.ts';

function FlagCard({
  research,
  name,
  flag,
}: {
  research: string;
  name: string | false;
  flag: FlagView;
}): VNode {
  const { kind, id, text, result, images } = flag;
  const heading = useId();
  const { mend, failure } = useMending(research);
  const step = (verb: 'reopen' | 'keep'): void =>
    mend(t(`done.${verb}`, { from: id }), () => callHost(`mending.${verb}`, { research, kind, id }));
  const known = kind === 'search' && SEARCH_RESULTS.find((each) => each === result);
  return (
    <article class="card stack" aria-labelledby={heading}>
      <div class="stack tight">
        <small>{[t(`flag.${kind}`, { id }), name].filter(Boolean).join(' · ')}</small>
        <h3 id={heading}>{text}</h3>
        {result !== null && <p class="muted">{known ? t(`state.${known}`) : result}</p>}
        <p>{t('flag.why', { images: readable(images) })}</p>
      </div>
      <FailureNotice failure={failure} />
      <div class="row end">
        <button type="button" onClick={() => step('keep')}>
          {t('flag.keep')}
        </button>
        <button type="button" class="primary" onClick={() => step('reopen')}>
          {t('reopen')}
        </button>
      </div>
    </article>
  );
}

/** The searches and finished tasks whose images have changed. */
export function Flags({ researches }: { researches: ResearchToMend[] }): VNode | null {
  const id = useId();
  const hidden = researches.reduce((sum, { flagged, flags }) => sum + flagged - flags.length, 0);
  if (researches.every(({ flagged }) => flagged === 0)) return null;
  return (
    <section class="archive flags stack" aria-labelledby={id}>
      <div class="stack tight">
        <h2 id={id} class="with-icon">
          <Icon name="warning" />
          {t('flags.title')}
        </h2>
        <p class="muted">{t('flags.why')}</p>
      </div>
      {researches.flatMap(({ research, name, flags }) =>
        flags.map((flag) => (
          <FlagCard
            key={`${research} ${flag.id}`}
            research={research}
            name={researches.length > 1 && name}
            flag={flag}
          />
        )),
      )}
      {hidden > 0 && <small>{t('flags.more', { count: hidden })}</small>}
    </section>
  );
}
