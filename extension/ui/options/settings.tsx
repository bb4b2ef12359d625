import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Choice } from '../base/controls.tsx';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { TextField } from './fields.tsx';
import { Form } from './form.tsx';
import { t } from './texts.ts';

export const PACE = [
  { key: 'archive.pace', words: 'archive-pace', takes: 'seconds' },
  { key: 'archive.perHour', words: 'archive-perHour', takes: 'count' },
] as const;

export const ADVANCED = [
  { key: 'agent.browser', words: 'agent-browser', on: 'always', off: 'archives' },
  { key: 'browser.raiseWindow', words: 'browser-raiseWindow', on: 'on', off: 'off' },
  { key: 'web.perHost', words: 'web-perHost', takes: 'count' },
  { key: 'downloads.dir', words: 'downloads-dir', takes: 'path' },
  { key: 'web.transcriber', words: 'web-transcriber', takes: 'command' },
  { key: 'agent.extensionIds', words: 'agent-extensionIds', takes: 'ids' },
] as const;

const UNTOUCHED = { edits: {}, changed: false };

/** A form for some of this computer's settings. Only those that were edited are sent. */
export function Settings({ fields }: { fields: typeof PACE | typeof ADVANCED }): VNode {
  const { value: stored, failure, reload } = useHost('options.settings', {}, ['ledger']);
  const [{ edits, changed }, setDraft] = useState<{ edits: Record<string, string>; changed: boolean }>(
    UNTOUCHED,
  );
  const [invalid, setInvalid] = useState<string[]>([]);
  // What was saved stays on show until the host has answered with it.
  useEffect(() => setDraft((now) => (now.changed ? now : UNTOUCHED)), [stored]);
  if (!stored) return failure ? <FailureNotice failure={failure} /> : <Loading />;

  function edit(key: string, value: string): void {
    setDraft((now) => ({ edits: { ...now.edits, [key]: value }, changed: true }));
    setInvalid(invalid.filter((each) => each !== key));
  }

  async function save(): Promise<boolean> {
    const outcome = await callHost('options.saveSettings', edits);
    setInvalid(outcome.invalid);
    if (outcome.invalid.length > 0) return false;
    setDraft((now) => (now.edits === edits ? { edits, changed: false } : now));
    reload();
    return true;
  }

  return (
    <Form changed={changed} save={save}>
      <div class={fields === PACE ? 'columns' : 'stack'}>
        {fields.map((field) => {
          const { key } = field;
          const value = edits[key] ?? stored[key] ?? '';
          const shared = {
            name: key,
            label: t(`setting.${field.words}`),
            hint: t(`setting.${field.words}.hint`),
          };
          return 'on' in field ? (
            <Choice
              key={key}
              {...shared}
              type="switch"
              checked={value === field.on}
              onChange={(on) => edit(key, on ? field.on : field.off)}
            />
          ) : (
            <TextField
              key={key}
              {...shared}
              value={value}
              inputMode={field.takes === 'seconds' || field.takes === 'count' ? 'decimal' : undefined}
              mistake={invalid.includes(key) && t(`takes.${field.takes}`)}
              onInput={(text) => edit(key, text)}
            />
          );
        })}
      </div>
    </Form>
  );
}
