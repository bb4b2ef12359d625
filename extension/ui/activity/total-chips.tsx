import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/activity.json';
import type { Totals } from '../../../protocol/site-methods.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber, textsOf } from '../base/language.ts';

const t = textsOf(catalogue);

export function TotalChips({ totals: { sent, unseen, refusals } }: { totals: Totals }): VNode {
  return (
    <div class="row totals">
      <span class="chip good">
        <Icon name="check" />
        {t('total.sent', { number: formatNumber(sent) })}
      </span>
      {unseen > 0 && (
        <span class="chip caution">
          <Icon name="question" />
          {t('total.unseen', { number: formatNumber(unseen) })}
        </span>
      )}
      <span class={refusals > 0 ? 'chip bad' : 'chip'}>
        <Icon name="barred" />
        {t('total.refused', { number: formatNumber(refusals) })}
      </span>
    </div>
  );
}
