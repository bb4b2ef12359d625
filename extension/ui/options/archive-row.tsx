import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import siteCatalogue from '../../../assets/locales/site.json';
import { needsPermission } from '../../../policy/permission.ts';
import type { ArchiveOptions } from '../../../protocol/options-methods.ts';
import { callHost } from '../base/host.ts';
import { textsOf } from '../base/language.ts';
import { TierChip } from '../base/tier-chip.tsx';
import { meaningOf, Terms } from '../site/archive-facts.tsx';
import { PermissionSection } from '../site/permission-section.tsx';
import { Rest } from '../site/rest.tsx';
import { TextField } from './fields.tsx';
import { Form } from './form.tsx';
import { t } from './texts.ts';

const siteWords = textsOf(siteCatalogue);

const LIMITS = ['seconds', 'perHour', 'perSession'] as const;

export type TypedLimits = Record<(typeof LIMITS)[number], string>;

interface RowProps {
  archive: ArchiveOptions;
  onChange: () => void;
  /** The limits that were typed and not saved, by host. They outlast a search that hides the row. */
  unsaved: Map<string, TypedLimits>;
}

function Limits({ archive: { host, limits }, onChange, unsaved }: RowProps): VNode {
  const [saved, setSaved] = useState({
    seconds: String(limits.seconds ?? ''),
    perHour: String(limits.perHour ?? ''),
    perSession: String(limits.perSession ?? ''),
  });
  const [typed, setTyped] = useState(unsaved.get(host) ?? saved);
  useEffect(() => {
    if (typed === saved) unsaved.delete(host);
    else unsaved.set(host, typed);
  }, [typed, saved]);
  const [invalid, setInvalid] = useState<string[]>([]);

  async function save(): Promise<boolean> {
    const outcome = await callHost('options.saveLimits', { host, ...typed });
    setInvalid(outcome.invalid);
    if (outcome.invalid.length === 0) setSaved(typed);
    onChange();
    return outcome.invalid.length === 0;
  }

  return (
    <details>
      <summary>{t('limits.title')}</summary>
      <Form changed={typed !== saved} save={save}>
        <small>{t('limits.hint')}</small>
        <div class="columns">
          {LIMITS.map((name) => (
            <TextField
              key={name}
              name={name}
              inputMode="decimal"
              label={t(`limits.${name}`)}
              value={typed[name]}
              mistake={invalid.includes(name) && t(name === 'seconds' ? 'takes.seconds' : 'takes.count')}
              onInput={(text) => setTyped({ ...typed, [name]: text })}
            />
          ))}
        </div>
      </Form>
    </details>
  );
}

function permissionWords(archive: ArchiveOptions): string {
  if (archive.waysOnOffer.length === 0) return '';
  if (archive.permission) return siteWords(`way.${archive.permission.way}`);
  return needsPermission(archive) ? t('archives.noPermission') : '';
}

export function ArchiveRow(props: RowProps): VNode {
  const { archive, onChange } = props;
  // Its content is drawn when it first opens, and then stays with what was typed in it.
  const [opened, setOpened] = useState(false);
  const opens = archive.waysOnOffer.length > 0;
  return (
    <li data-host={archive.host}>
      <details class="archive" onToggle={() => setOpened(true)}>
        <summary>
          <span class="grow">
            <strong>{archive.name ?? archive.host}</strong>
            {archive.name !== null && <small>{archive.host}</small>}
          </span>
          <span class={archive.permission ? 'given' : 'muted'}>{permissionWords(archive)}</span>
          <TierChip tier={archive.tier} />
        </summary>
        {opened && (
          <div class="stack">
            <p>{meaningOf(archive)}</p>
            <Terms card={archive} />
            <Rest card={archive} onChange={onChange} />
            {opens && <PermissionSection card={archive} onChange={onChange} />}
            {opens && <Limits {...props} />}
          </div>
        )}
      </details>
    </li>
  );
}
