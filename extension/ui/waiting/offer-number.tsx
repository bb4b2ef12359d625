import type { VNode } from 'preact';
import type { Proposal } from '../../../protocol/waiting-methods.ts';
import { Field } from '../base/controls.tsx';
import { Notice } from '../base/notice.tsx';
import { t } from './texts.ts';

interface Props {
  proposal: Proposal;
  typed: string;
  onType: (typed: string) => void;
}

/** The number of a download with where it comes from, or the question which of several it is. */
export function OfferNumber({ proposal: { number, clues, wanted }, typed, onType }: Props): VNode {
  const disagree = number === '' && clues.length > 0;
  const reasons = [
    ...clues.filter((clue) => clue.number === typed).map(({ from }) => t(`offer.from.${from}`)),
    ...(typed !== '' && typed === number && !wanted ? [t('offer.notMissing')] : []),
  ];
  return (
    <>
      {disagree && (
        <Notice tone="caution" title={t('offer.disagree')}>
          <div class="row">
            {clues.map((clue) => (
              <button
                key={clue.from}
                type="button"
                class="small"
                aria-pressed={clue.number === typed}
                onClick={() => onType(clue.number)}
              >
                {t(`offer.says.${clue.from}`, { number: clue.number })}
              </button>
            ))}
          </div>
        </Notice>
      )}
      <Field label={t('offer.number')} hint={clues.length === 0 ? t('offer.noClue') : reasons.join(' ')}>
        <input value={typed} onInput={(event) => onType(event.currentTarget.value)} />
      </Field>
    </>
  );
}
