import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { FolderField } from './folder-field.tsx';
import { TextField } from './parts.tsx';
import { t } from './texts.ts';

export function Start({
  usualFolder,
  onStarted,
}: {
  usualFolder: string;
  onStarted: (dir: string) => void;
}): VNode {
  const [name, setName] = useState('');
  const [within, setWithin] = useState(usualFolder);
  const { run, failure } = useAction();
  const start = (): void =>
    run(async () => onStarted((await callHost('research.start', { name, within })).dir));
  return (
    <Form class="card stack narrow start" onSend={start}>
      <h2>{t('start')}</h2>
      <p>{t('start.means')}</p>
      <TextField
        name="name"
        label={t('start.name')}
        hint={t('start.name.like')}
        required
        value={name}
        onInput={setName}
      />
      <FolderField label={t('start.within')} value={within} onInput={setWithin} />
      <FailureNotice
        failure={failure}
        words={failure?.code === 'research-exists' ? t('start.exists') : undefined}
      />
      <div class="row">
        <button type="submit" class="primary">
          {t('start')}
        </button>
      </div>
    </Form>
  );
}
