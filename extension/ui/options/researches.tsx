import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ConnectionView } from '../../../protocol/web-settings.ts';
import { useHost } from '../base/hooks.ts';
import { FailureNotice, Loading, Notice } from '../base/notice.tsx';
import { pageUrl } from '../base/pages.ts';
import { Select } from './fields.tsx';
import { WebForm } from './web-form.tsx';
import { t } from './texts.ts';

export function Researches({ connections }: { connections: ConnectionView[] }): VNode {
  const { value, failure, reload } = useHost('options.researches', {}, ['waiting']);
  const [wished, setWished] = useState<string>();
  // A command may have changed it while the human was in another window.
  useEffect(() => {
    addEventListener('focus', reload);
    return () => removeEventListener('focus', reload);
  }, []);
  if (!value) return failure ? <FailureNotice failure={failure} /> : <Loading />;

  const { researches, unreadable } = value;
  const shown = researches.find(({ dir }) => dir === wished) ?? researches[0];
  return (
    <>
      {unreadable.map((dir) => (
        <Notice key={dir} tone="caution">
          {t('web.unreadable', { dir })}
        </Notice>
      ))}
      {shown ? (
        <div class="stack tight">
          <Select
            name="research"
            label={t('web.research')}
            value={shown.dir}
            options={researches.map(({ dir, name }) => [dir, name])}
            onChange={setWished}
          />
          <small>{shown.dir}</small>
        </div>
      ) : (
        <div class="stack tight">
          <p>{t('web.none')}</p>
          <a href={pageUrl('research')}>{t('web.start')}</a>
        </div>
      )}
      {/* Every form stays, so that looking at another research loses no edit. */}
      {researches.map((research) => (
        <div key={research.dir} hidden={research !== shown}>
          <WebForm research={research} connections={connections} reload={reload} />
        </div>
      ))}
    </>
  );
}
