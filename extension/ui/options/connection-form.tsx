import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { keyOf, localesOf, PROVIDER_NAMES, SEARCH_PROVIDERS } from '../../../protocol/web-settings.ts';
import type { ConnectionView } from '../../../protocol/web-settings.ts';
import { callHost } from '../base/host.ts';
import { language } from '../base/language.ts';
import { Select, TextField } from './fields.tsx';
import { Form } from './form.tsx';
import { t } from './texts.ts';

const LOCALE_NAMES = new Intl.DisplayNames(language, { type: 'language', languageDisplay: 'standard' });

export function connectionName({ id, provider, language: spoken, region }: ConnectionView): string {
  const name = `${PROVIDER_NAMES[provider]}, ${LOCALE_NAMES.of(`${spoken}-${region}`) ?? spoken}`;
  return id === provider ? name : `${name} – ${id}`;
}

export const NEW_CONNECTION: ConnectionView = { id: '', provider: 'brave', language: 'en', region: 'us' };

/** The key goes to the host and never comes back, so its field always starts empty. */
export function ConnectionForm({ stored, onDone }: { stored: ConnectionView; onDone: () => void }): VNode {
  const [draft, setDraft] = useState(stored);
  const [key, setKey] = useState('');
  const [badKey, setBadKey] = useState(false);
  const fields = useRef<HTMLDivElement>(null);
  useEffect(() => fields.current?.querySelector<HTMLElement>('select:enabled')?.focus(), []);
  const isNew = stored.id === '';
  const locale = `${draft.language}-${draft.region}`;
  const locales = [...new Set([...localesOf(draft.provider), locale])].map(
    (each) => [each, LOCALE_NAMES.of(each) ?? each] as const,
  );

  async function save(): Promise<boolean> {
    const valid = keyOf(key) !== undefined || (!isNew && key.trim() === '');
    setBadKey(!valid);
    if (!valid) return false;
    await callHost('options.saveConnection', { ...draft, key });
    onDone();
    return true;
  }

  const cancel = (
    <button type="button" onClick={onDone}>
      {t('cancel')}
    </button>
  );
  return (
    <Form
      changed={
        key !== '' || draft.provider !== stored.provider || locale !== `${stored.language}-${stored.region}`
      }
      save={save}
      actions={cancel}
    >
      <div class="columns" ref={fields}>
        <Select
          name="provider"
          label={t('connection.provider')}
          value={draft.provider}
          disabled={!isNew}
          options={SEARCH_PROVIDERS.map((provider) => [provider, PROVIDER_NAMES[provider]])}
          onChange={(provider) =>
            setDraft({ ...(localesOf(provider).includes(locale) ? draft : NEW_CONNECTION), provider })
          }
        />
        <Select
          name="locale"
          label={t('connection.locale')}
          value={locale}
          options={locales.sort((one, other) => one[1].localeCompare(other[1], language))}
          onChange={(chosen) => setDraft({ ...draft, language: chosen.slice(0, 2), region: chosen.slice(3) })}
        />
      </div>
      <TextField
        name="key"
        secret
        label={t('connection.key')}
        hint={t(isNew ? 'connection.key.hint' : 'connection.key.kept')}
        mistake={badKey && t('connection.key.bad')}
        value={key}
        onInput={setKey}
      />
    </Form>
  );
}
