import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ConnectionView } from '../../../protocol/web-settings.ts';
import { Confirm } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import type { Query } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { ConnectionForm, connectionName, NEW_CONNECTION } from './connection-form.tsx';
import { t } from './texts.ts';

export function Connections({ query }: { query: Query<ConnectionView[]> }): VNode {
  /** The ids whose forms are open. Opening one closes no other. */
  const [editing, setEditing] = useState<string[]>([]);
  const open = ({ id }: ConnectionView): void => setEditing((now) => [...now, id]);
  const [deleting, setDeleting] = useState<ConnectionView>();
  const { run, failure } = useAction();
  const list = useRef<HTMLDivElement>(null);
  if (!query.value) return query.failure ? <FailureNotice failure={query.failure} /> : <Loading />;

  /** The button that was pressed is gone, so the keyboard goes on from the list. */
  function done(id: string): void {
    setEditing((now) => now.filter((each) => each !== id));
    query.reload();
    list.current?.focus({ preventScroll: true });
  }

  function answer({ id }: ConnectionView, agreed: boolean): void {
    setDeleting(undefined);
    if (agreed) run(() => callHost('options.removeConnection', { id }).then(() => done(id)));
  }

  return (
    <div class="stack" ref={list} tabIndex={-1}>
      {query.value.length > 0 && (
        <ul class="divided">
          {query.value.map((connection) => (
            <li key={connection.id} class="stack" data-connection={connection.id}>
              <div class="row">
                <strong class="grow">{connectionName(connection)}</strong>
                <span class="chip">
                  <Icon name="key" />
                  {t('connections.stored')}
                </span>
                <button type="button" class="small" onClick={() => open(connection)}>
                  {t('connections.change')}
                </button>
                <button type="button" class="small danger" onClick={() => setDeleting(connection)}>
                  {t('connections.delete')}
                </button>
              </div>
              {editing.includes(connection.id) && (
                <ConnectionForm stored={connection} onDone={() => done(connection.id)} />
              )}
            </li>
          ))}
        </ul>
      )}
      <FailureNotice failure={failure} />
      {editing.includes(NEW_CONNECTION.id) ? (
        <div class="part">
          <ConnectionForm stored={NEW_CONNECTION} onDone={() => done(NEW_CONNECTION.id)} />
        </div>
      ) : (
        <div>
          <button type="button" onClick={() => open(NEW_CONNECTION)}>
            <Icon name="plus" />
            {t('connections.add')}
          </button>
        </div>
      )}
      {deleting && (
        <Confirm
          title={t('connections.delete.title', { name: connectionName(deleting) })}
          action={t('connections.delete.action')}
          onAnswer={(agreed) => answer(deleting, agreed)}
        >
          <p>{t('connections.delete.means')}</p>
        </Confirm>
      )}
    </div>
  );
}
