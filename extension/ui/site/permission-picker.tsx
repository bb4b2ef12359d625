import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/site.json';
import { DETAILS } from '../../../policy/detail.ts';
import type { Permission } from '../../../policy/permission.ts';
import type { SiteCard } from '../../../protocol/views.ts';
import { Choice, Field } from '../base/controls.tsx';
import { formatDuration, formatNumber, textsOf } from '../base/language.ts';

const t = textsOf(catalogue);

interface PickerProps {
  card: SiteCard;
  chosen: Permission;
  onChange: (chosen: Permission) => void;
}

function paceOf({ paceSeconds, perHour }: SiteCard): string {
  if (paceSeconds === 0) return '';
  const gap = t('pace.gap', { gap: formatDuration(paceSeconds * 1000) });
  return perHour === null ? gap : `${gap} ${t('pace.hour', { limit: formatNumber(perHour) })}`;
}

/** Offers only the ways that may be given for this site. */
export function PermissionPicker({ card, chosen, onChange }: PickerProps): VNode {
  return (
    <div class="stack">
      <fieldset class="choices">
        <legend>{t('way.question')}</legend>
        {card.waysOnOffer.map((way) => (
          <Choice
            key={way}
            type="radio"
            name="way"
            value={way}
            label={t(`way.${way}`)}
            hint={t(`way.${way}.means`)}
            checked={chosen.way === way}
            onChange={() => onChange({ ...chosen, way })}
          />
        ))}
      </fieldset>
      {chosen.way === 'browser' && (
        <Field label={t('detail.question')}>
          <select
            name="detail"
            value={chosen.detail}
            onChange={(event) =>
              onChange({ ...chosen, detail: DETAILS[event.currentTarget.selectedIndex] ?? chosen.detail })
            }
          >
            {DETAILS.map((detail) => (
              <option key={detail} value={detail}>
                {t(`detail.${detail}`)}
              </option>
            ))}
          </select>
        </Field>
      )}
      <small>
        {chosen.way !== 'manual' && `${paceOf(card)} `}
        {t('way.scope', { site: card.permissionSite })}
      </small>
    </div>
  );
}
