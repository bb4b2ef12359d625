import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/popup.json';
import { browser } from '../../platform/browser.ts';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { WhenConnected } from '../base/link-panel.tsx';
import { mount } from '../base/page.tsx';
import { pageUrl } from '../base/pages.ts';
import { StopBar } from '../base/stop-bar.tsx';
import { NothingToDo, Site } from './site.tsx';
import { PageLinks } from './page-links.tsx';
import { TabOwner } from './tab-owner.tsx';
import './popup.css';

const t = textsOf(catalogue);

/** Whose tab it is does not depend on the host, so the human can take it over in every state. */
function CurrentTab({ tabId }: { tabId: number }): VNode | null {
  const { value: tab, reload } = useHost('tab.state', { tabId }, ['tabs']);
  if (!tab) return null;
  return (
    <>
      <TabOwner tabId={tabId} tab={tab} onChange={reload} />
      <WhenConnected>
        {tab.url === null ? <NothingToDo /> : <Site url={tab.url} owner={tab.owner} />}
        {tab.url !== null && tab.owner !== 'agent' && (
          <section>
            <a class="button small add-book" href={`${pageUrl('research')}#add/${tabId}`} target="_blank">
              <Icon name="book" />
              {t('addBook')}
            </a>
          </section>
        )}
      </WhenConnected>
    </>
  );
}

const [active] = await browser.tabs.query({ active: true, currentWindow: true });

mount(
  t('title'),
  <>
    <StopBar />
    <main>{active?.id === undefined ? <NothingToDo /> : <CurrentTab tabId={active.id} />}</main>
    <PageLinks windowId={active?.windowId ?? browser.windows.WINDOW_ID_CURRENT} />
  </>,
);
