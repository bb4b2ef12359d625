import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { TIERS } from '../../../policy/tier.ts';
import type { OwnArchiveForm as Entry } from '../../../protocol/options-methods.ts';
import { Choice } from '../base/controls.tsx';
import { callHost } from '../base/host.ts';
import { LinesField, Select, TextField } from './fields.tsx';
import { Form } from './form.tsx';
import { t } from './texts.ts';

const BLANK: Entry = {
  host: '',
  name: '',
  tier: '',
  browserOnly: false,
  seconds: '',
  perHour: '',
  forbiddenPaths: '',
  imagesFrom: '',
  terms: '',
};

interface Props {
  /** Absent for a new entry. */
  stored?: Entry;
  onSaved: () => void;
  actions?: ComponentChildren;
}

export function OwnArchiveForm({ stored, onSaved, actions }: Props): VNode {
  // Only what was edited is held here, so a rule that a command adds meanwhile is not saved away.
  const [edits, setEdits] = useState<Partial<Entry>>({});
  const [invalid, setInvalid] = useState<string[]>([]);
  const draft = { ...(stored ?? BLANK), ...edits };
  const edit = (change: Partial<Entry>): void => setEdits((now) => ({ ...now, ...change }));

  async function save(): Promise<boolean> {
    const outcome = await callHost('options.saveArchive', { ...draft, isNew: !stored });
    setInvalid(outcome.invalid);
    if (outcome.invalid.length > 0) return false;
    setEdits((now) => (now === edits ? {} : now));
    onSaved();
    return true;
  }

  const field = (
    name: Exclude<keyof Entry, 'tier' | 'browserOnly'>,
    label: string,
    mistake: string,
  ): Parameters<typeof TextField>[0] => ({
    name: `own.${name}`,
    label,
    value: draft[name],
    mistake: invalid.includes(name) && mistake,
    onInput: (text) => edit({ [name]: text }),
  });
  const host = field('host', t('own.host'), t('own.address.bad'));
  return (
    <Form changed={Object.keys(edits).length > 0} save={save} actions={actions}>
      {!stored && (
        <TextField
          {...host}
          hint={t('own.host.hint')}
          mistake={invalid.includes('taken') ? t('own.taken') : host.mistake}
        />
      )}
      <TextField {...field('name', t('own.name'), '')} />
      <Select<Entry['tier']>
        name="own.tier"
        label={t('own.tier')}
        value={draft.tier}
        options={[['', t('own.tier.none')], ...TIERS.map((tier) => [tier, t(`tier.${tier}`)] as const)]}
        onChange={(tier) => edit({ tier })}
      />
      <Choice
        type="checkbox"
        name="own.browserOnly"
        label={t('own.browserOnly')}
        checked={draft.browserOnly}
        onChange={(browserOnly) => edit({ browserOnly })}
      />
      <TextField {...field('terms', t('own.terms'), t('own.address.bad'))} />
      <div class="columns">
        <TextField {...field('seconds', t('limits.seconds'), t('takes.seconds'))} inputMode="decimal" />
        <TextField {...field('perHour', t('limits.perHour'), t('takes.count'))} inputMode="decimal" />
      </div>
      <div class="columns">
        <LinesField
          {...field('forbiddenPaths', t('own.paths'), t('own.paths.bad'))}
          hint={t('own.paths.hint')}
        />
        <LinesField
          {...field('imagesFrom', t('own.servers'), t('own.address.bad'))}
          hint={t('own.servers.hint')}
        />
      </div>
    </Form>
  );
}
