import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/pages.json';
import type { Tier } from '../../../policy/tier.ts';
import { Icon } from './icon.tsx';
import { textsOf } from './language.ts';

const t = textsOf(catalogue);

const LOOKS = {
  allowed: { tone: 'good', icon: 'check' },
  restricted: { tone: 'caution', icon: 'key' },
  unknown: { tone: '', icon: 'question' },
  manual: { tone: 'info', icon: 'person' },
  forbidden: { tone: 'bad', icon: 'barred' },
} as const;

export function TierChip({ tier }: { tier: Tier }): VNode {
  return (
    <span class={`chip ${LOOKS[tier].tone}`} data-tier={tier}>
      <Icon name={LOOKS[tier].icon} />
      {t(`tier.${tier}`)}
    </span>
  );
}
