import { render } from 'preact';
import type { ComponentChildren, VNode } from 'preact';
import logo from '../../../assets/icons/icon.svg';
import catalogue from '../../../assets/locales/pages.json';
import { Icon } from './icon.tsx';
import { language, textsOf } from './language.ts';
import { WhenConnected } from './link-panel.tsx';
import { pageUrl } from './pages.ts';
import { StopBar } from './stop-bar.tsx';
import './style.css';

const t = textsOf(catalogue);

const NAVIGATION = [
  { name: 'research', icon: 'book' },
  { name: 'waiting', icon: 'inbox' },
  { name: 'activity', icon: 'list' },
  { name: 'options', icon: 'sliders' },
  { name: 'welcome', icon: 'question' },
] as const;

export function mount(title: string, page: VNode): void {
  document.documentElement.lang = language;
  document.title = `${title} · strom-guard`;
  render(page, document.body);
}

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src={logo} alt="" />
      strom-guard
    </span>
  );
}

interface PageProps {
  name: (typeof NAVIGATION)[number]['name'];
  title: string;
  /** One sentence under the title. */
  lead?: string;
  /** Beside the title. */
  beside?: ComponentChildren;
  /** The page shows the state of the link itself. Otherwise its content waits for the host. */
  standsAlone?: boolean;
  /** What must stay in sight. It gets room of its own at the foot of the window, and the rest scrolls above it. */
  dock?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a whole page. It also fits the side panel. */
export function Page({ name, title, lead, beside, standsAlone, dock, children }: PageProps): VNode {
  const content = (
    <div class="page stack loose">
      <div class="stack tight title-row">
        <h1>{title}</h1>
        {beside}
        {lead && <p class="lead">{lead}</p>}
      </div>
      {standsAlone ? children : <WhenConnected>{children}</WhenConnected>}
    </div>
  );
  return (
    <>
      <header class="masthead">
        <Brand />
        <nav aria-label={t('nav.label')}>
          {NAVIGATION.map((page) => (
            <a
              key={page.name}
              href={pageUrl(page.name)}
              aria-current={page.name === name ? 'page' : undefined}
            >
              <Icon name={page.icon} />
              <span>{t(`nav.${page.name}`)}</span>
            </a>
          ))}
        </nav>
      </header>
      <StopBar />
      {dock === undefined ? (
        <main>{content}</main>
      ) : (
        <main class="docked">
          <div class="above-dock">{content}</div>
          <WhenConnected silent>
            <div class="dock stack tight" aria-live="polite">
              {dock}
            </div>
          </WhenConnected>
        </main>
      )}
    </>
  );
}
