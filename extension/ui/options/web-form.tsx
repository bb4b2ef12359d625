import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { parseAllowList } from '../../../policy/web-access.ts';
import { failureOf } from '../../../protocol/errors.ts';
import type { ResearchOptions } from '../../../protocol/options-methods.ts';
import type { ConnectionView, WebSettings } from '../../../protocol/web-settings.ts';
import { Choice, Confirm } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { AllowList } from './allow-list.tsx';
import { connectionName } from './connection-form.tsx';
import { Folders } from './folders.tsx';
import { Select } from './fields.tsx';
import { Form } from './form.tsx';
import { t } from './texts.ts';

interface Draft extends Omit<WebSettings, 'sites'> {
  all: boolean;
  list: string;
}

/** While every site is allowed a research stores no list, so the page keeps it for the way back. */
const setAsideKey = (dir: string): string => `sites ${dir}`;

function draftOf({ dir, web: { sites, ...web } }: ResearchOptions): Draft {
  return {
    ...web,
    all: sites === 'all',
    list: sites === 'all' ? (localStorage.getItem(setAsideKey(dir)) ?? '') : sites.join('\n'),
  };
}

interface WebFormProps {
  research: ResearchOptions;
  connections: ConnectionView[];
  reload: () => void;
}

export function WebForm({ research, connections, reload }: WebFormProps): VNode {
  const { dir, name } = research;
  /** With what was stored when the editing began. */
  const [editing, setEditing] = useState<{ draft: Draft; seen: WebSettings; saved?: true }>();
  const [removing, setRemoving] = useState(false);
  const removal = useAction();
  useEffect(() => setEditing((now) => (now?.saved ? undefined : now)), [research]);

  const { draft, seen } = editing ?? { draft: draftOf(research), seen: research.web };
  const edit = (change: Partial<Draft>): void => setEditing({ draft: { ...draft, ...change }, seen });
  const toggle = (key: 'fetch' | 'askFetch' | 'search' | 'askSearch', type: 'switch' | 'checkbox'): VNode => (
    <Choice
      type={type}
      name={key}
      label={t(`web.${key}`)}
      hint={type === 'switch' ? t(key === 'fetch' ? 'web.fetch.hint' : 'web.search.hint') : undefined}
      checked={draft[key]}
      onChange={(on) => edit({ [key]: on })}
    />
  );

  async function save(): Promise<boolean> {
    const { all, list, folders, ...switches } = draft;
    const { sites, problems } = parseAllowList(list);
    if (!all && problems.length > 0) {
      edit({ fetch: true });
      return false;
    }
    const web = {
      ...switches,
      sites: all ? ('all' as const) : sites,
      folders: folders.filter(({ path }) => path.trim() !== ''),
    };
    try {
      await callHost('options.saveWeb', { dir, seen, web });
      localStorage.setItem(setAsideKey(dir), list);
      setEditing({ draft, seen, saved: true });
      return true;
    } catch (error) {
      if (failureOf(error).code === 'web-changed') setEditing(undefined);
      throw error;
    } finally {
      reload();
    }
  }

  function remove(agreed: boolean): void {
    setRemoving(false);
    if (!agreed) return;
    removal.run(async () => {
      await callHost('options.removeWeb', { dir });
      localStorage.removeItem(setAsideKey(dir));
      setEditing(undefined);
      reload();
    });
  }

  const missing = draft.connection !== null && !connections.some(({ id }) => id === draft.connection);
  const options = connections.map((each) => [each.id, connectionName(each)] as const);
  const removeButton = (
    <button type="button" class="quiet danger" onClick={() => setRemoving(true)}>
      {t('web.remove')}
    </button>
  );
  return (
    <Form changed={editing !== undefined && !editing.saved} save={save} actions={removeButton}>
      <div class="stack part">
        {toggle('fetch', 'switch')}
        <div class="stack under" hidden={!draft.fetch}>
          <fieldset class="choices">
            <legend>{t('web.sites')}</legend>
            <Choice
              type="radio"
              name="sites"
              value="all"
              label={t('web.sites.all')}
              hint={t('web.sites.all.hint')}
              checked={draft.all}
              onChange={() => edit({ all: true })}
            />
            <Choice
              type="radio"
              name="sites"
              value="list"
              label={t('web.sites.list')}
              checked={!draft.all}
              onChange={() => edit({ all: false })}
            />
          </fieldset>
          {!draft.all && <AllowList text={draft.list} onInput={(list) => edit({ list })} />}
          {toggle('askFetch', 'checkbox')}
          <Folders folders={draft.folders} onChange={(folders) => edit({ folders })} />
        </div>
      </div>
      <div class="stack part">
        {toggle('search', 'switch')}
        <div class="stack under" hidden={!draft.search}>
          <Select
            name="connection"
            label={t('web.connection')}
            value={draft.connection ?? ''}
            options={[
              ['', t('web.connection.none')],
              ...options,
              ...(missing
                ? [
                    [
                      draft.connection ?? '',
                      t('web.connection.gone', { id: draft.connection ?? '' }),
                    ] as const,
                  ]
                : []),
            ]}
            onChange={(id) => edit({ connection: id === '' ? null : id })}
          />
          {missing && <Notice tone="caution">{t('web.connection.gone.hint')}</Notice>}
          {toggle('askSearch', 'checkbox')}
        </div>
      </div>
      <FailureNotice failure={removal.failure} />
      {removing && (
        <Confirm title={t('web.remove.title', { name })} action={t('web.remove.action')} onAnswer={remove}>
          <p>{t('web.remove.means')}</p>
        </Confirm>
      )}
    </Form>
  );
}
