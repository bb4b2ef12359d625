import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/activity.json';
import { Field } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { Empty, FailureNotice, Loading } from '../base/notice.tsx';
import { mount, Page } from '../base/page.tsx';
import { pageUrl } from '../base/pages.ts';
import { exportActivity } from './export.ts';
import { Timeline } from './timeline.tsx';
import { TotalChips } from './total-chips.tsx';
import './activity.css';

const t = textsOf(catalogue);

function Activity(): VNode {
  const { value: sites, failure } = useHost('activity.sites', {}, ['ledger', 'log']);
  const [chosen, setChosen] = useState(new URLSearchParams(location.search).get('site'));
  const exporting = useAction();

  if (!sites) return failure ? <FailureNotice failure={failure} /> : <Loading />;
  const shown = sites.find(({ site }) => site === chosen) ?? sites[0];
  if (!shown) {
    return (
      <Empty icon="list" title={t('empty')}>
        <p>{t('empty.next')}</p>
      </Empty>
    );
  }
  // The list is ordered by the latest request, and the page must not follow that while it is read.
  if (shown.site !== chosen) setChosen(shown.site);

  function choose(site: string): void {
    setChosen(site);
    history.replaceState(null, '', pageUrl('activity', { site }));
  }

  return (
    <>
      <div class="card stack">
        <div class="row chooser">
          <Field label={t('archive')}>
            <select value={shown.site} onChange={(event) => choose(event.currentTarget.value)}>
              {sites.map(({ site, name }) => (
                <option key={site} value={site}>
                  {name === null ? site : `${name} · ${site}`}
                </option>
              ))}
            </select>
          </Field>
          <button
            type="button"
            aria-disabled={exporting.busy}
            onClick={() => exporting.run(() => exportActivity(shown.site))}
          >
            <Icon name="download" />
            {t('export')}
          </button>
        </div>
        <TotalChips totals={shown} />
        {shown.unseen > 0 && <small>{t('unseen.means')}</small>}
        <FailureNotice failure={exporting.failure} />
      </div>
      <Timeline key={shown.site} site={shown.site} />
    </>
  );
}

mount(
  t('title'),
  <Page name="activity" title={t('title')} lead={t('lead')}>
    <Activity />
  </Page>,
);
