import type { VNode } from 'preact';
import { useHost } from '../base/hooks.ts';
import { Advice } from '../waiting/advice.tsx';
import { Section } from './section.tsx';
import { t } from './texts.ts';

/** Who saves the scans of each research's browser-only archives, told before any task has to wait. */
export function BrowserLines(): VNode | null {
  const { value: researches = [] } = useHost('options.browser', {}, ['waiting']);
  if (researches.length === 0) return null;
  return (
    <Section id="browser" title={t('browser.title')} lead={t('browser.lead')}>
      {researches.map(({ dir, name, advice }) => (
        <div key={dir} class="stack tight">
          <h3>{name}</h3>
          <Advice advice={advice} permissionFor={advice.state === 'permission-missing' ? advice.sites : []} />
        </div>
      ))}
    </Section>
  );
}
