import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Confirm } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { OwnArchiveForm } from './own-archive-form.tsx';
import { t } from './texts.ts';

export function OwnArchives(): VNode {
  const { value, failure, reload } = useHost('options.ownArchives', {}, ['ledger']);
  const [removing, setRemoving] = useState<string>();
  const removal = useAction();
  if (!value) return failure ? <FailureNotice failure={failure} /> : <Loading />;

  function answer(host: string, agreed: boolean): void {
    setRemoving(undefined);
    if (agreed) removal.run(() => callHost('options.removeArchive', { host }).then(reload));
  }

  return (
    <>
      {value.length > 0 && (
        <ul class="divided">
          {value.map((entry) => (
            <li key={entry.host} data-own={entry.host}>
              <details class="archive">
                <summary>
                  <span class="grow">
                    <strong>{entry.name}</strong>
                    {entry.name !== entry.host && <small>{entry.host}</small>}
                  </span>
                </summary>
                <div>
                  <OwnArchiveForm
                    stored={entry}
                    onSaved={reload}
                    actions={
                      <button type="button" class="quiet danger" onClick={() => setRemoving(entry.host)}>
                        {t('connections.delete')}
                      </button>
                    }
                  />
                </div>
              </details>
            </li>
          ))}
        </ul>
      )}
      <FailureNotice failure={removal.failure} />
      <details id="new-archive">
        <summary>{t('own.add')}</summary>
        <OwnArchiveForm onSaved={reload} />
      </details>
      {removing !== undefined && (
        <Confirm
          title={t('connections.delete.title', { name: removing })}
          action={t('connections.delete.action')}
          onAnswer={(agreed) => answer(removing, agreed)}
        >
          <p>{t('own.delete.means')}</p>
        </Confirm>
      )}
    </>
  );
}
