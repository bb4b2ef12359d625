import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import pagesCatalogue from '../../../assets/locales/pages.json';
import catalogue from '../../../assets/locales/site.json';
import { DEFAULT_DETAIL } from '../../../policy/detail.ts';
import { needsPermission } from '../../../policy/permission.ts';
import type { Permission } from '../../../policy/permission.ts';
import type { SiteCard } from '../../../protocol/views.ts';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { textsOf } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { Quote } from './archive-facts.tsx';
import { PermissionPicker } from './permission-picker.tsx';

const t = textsOf({ ...pagesCatalogue, ...catalogue });

/** An older `slow` stays stored on a site that has since become browser-only, and opens nothing. */
function inForce({ permission, waysOnOffer }: SiteCard): Permission | undefined {
  return permission && waysOnOffer.includes(permission.way) ? permission : undefined;
}

function Given({ card }: { card: SiteCard }): VNode {
  const { permission } = card;
  if (!permission) return <p>{t(needsPermission(card) ? 'permission.none' : 'permission.unneeded')}</p>;
  return (
    <p data-way={permission.way}>
      <strong>{t(`way.${permission.way}`)}</strong>
      {permission.way === 'browser' && <small>{t(`detail.${permission.detail}`)}</small>}
      {permission.way === 'manual' && <small>{t('way.manual.means')}</small>}
      {!inForce(card) && <small>{t('permission.idle')}</small>}
    </p>
  );
}

export function PermissionSection({ card, onChange }: { card: SiteCard; onChange: () => void }): VNode {
  const [draft, setDraft] = useState<Permission>();
  const [woken, setWoken] = useState<number>();
  const { run, failure } = useAction();
  const section = useRef<HTMLElement>(null);
  const lacking = needsPermission(card) && !inForce(card);

  // The button that was pressed is gone, so the keyboard goes on from the section.
  useEffect(() => {
    if (woken === undefined) return;
    section.current?.focus({ preventScroll: true });
    section.current?.scrollIntoView({ block: 'nearest' });
  }, [draft === undefined, woken, card.permission === null]);

  function edit(next: Permission | undefined): void {
    setWoken(0);
    setDraft(next);
  }

  function store(permission: Permission | null): void {
    run(async () => {
      const outcome = await callHost('site.permit', { host: card.host, permission });
      setWoken(outcome.woken);
      setDraft(undefined);
      onChange();
    });
  }

  return (
    <section class="stack" ref={section} tabIndex={-1} aria-label={t('permission')}>
      {draft ? (
        <>
          <Quote card={card} />
          <PermissionPicker card={card} chosen={draft} onChange={setDraft} />
          <div class="row end">
            <button type="button" onClick={() => edit(undefined)}>
              {t('cancel')}
            </button>
            <button type="button" class="primary" onClick={() => store(draft)}>
              {t(draft.way === 'manual' ? 'way.keepOut' : 'permission.give')}
            </button>
          </div>
        </>
      ) : (
        <div class="stack tight">
          <h2>{t('permission')}</h2>
          <div class="row spread">
            <Given card={card} />
            <div class="row">
              <button
                type="button"
                class={lacking ? 'small primary' : 'small'}
                onClick={() => edit(inForce(card) ?? { way: 'browser', detail: DEFAULT_DETAIL })}
              >
                {t(lacking ? 'permission.choose' : 'permission.change')}
              </button>
              {card.permission && (
                <button type="button" class="small danger" onClick={() => store(null)}>
                  {t('permission.revoke')}
                </button>
              )}
            </div>
          </div>
        </div>
      )}
      {woken ? <Notice tone="good">{t('permission.woken', { count: woken })}</Notice> : null}
      <FailureNotice failure={failure} />
    </section>
  );
}
