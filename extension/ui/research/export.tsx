import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RESEARCH_METHODS } from '../../../protocol/research-methods.ts';
import type { Result } from '../../../protocol/rpc.ts';
import { Choice, Copyable } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { language } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { FolderField } from './folder-field.tsx';
import { t } from './texts.ts';

const FORMATS = ['gramps', 'gedcom', 'tropy', 'log'] as const;

export function Export({ research }: { research: string }): VNode {
  const [format, setFormat] = useState<(typeof FORMATS)[number]>('gedcom');
  const [to, setTo] = useState(`${research}${research.includes('\\') ? '\\' : '/'}export`);
  const [done, setDone] = useState<Result<typeof RESEARCH_METHODS, 'research.export'> & { folder: string }>();
  const { run, busy, failure } = useAction();
  function write(): void {
    setDone(undefined);
    run(async () =>
      setDone({ ...(await callHost('research.export', { research, to, format, language })), folder: to }),
    );
  }
  const lacking = done?.withoutPicture ?? [];
  return (
    <Form class="card stack narrow export" onSend={write}>
      <h2>{t('export.title')}</h2>
      <p>{t('export.means')}</p>
      <fieldset class="choices">
        <legend>{t('export.format')}</legend>
        {FORMATS.map((each) => (
          <Choice
            key={each}
            type="radio"
            name="format"
            value={each}
            label={t(`format.${each}`)}
            hint={t(`format.${each}.means`)}
            checked={format === each}
            onChange={() => setFormat(each)}
          />
        ))}
      </fieldset>
      <FolderField label={t('export.folder')} value={to} onInput={setTo} />
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          {t('export.write')}
        </button>
        <small class="grow">{t('export.replaces')}</small>
      </div>
      <FailureNotice
        failure={failure}
        words={failure?.code === 'file-exists' ? t('export.inTheWay') : undefined}
      />
      {done && (
        <Notice
          tone={lacking.length > 0 ? 'caution' : 'good'}
          title={t('export.done', { finds: done.finds ?? 0, unconfirmed: done.unconfirmed ?? 0 })}
        >
          {lacking.length > 0 && <p>{t('export.withoutPicture', { ids: lacking.join(', ') })}</p>}
          <Copyable text={done.paths.join(' ')} />
          <div class="row">
            <button
              type="button"
              class="small"
              onClick={() => run(() => callHost('research.showFolder', { path: done.folder }))}
            >
              {t('export.open')}
            </button>
          </div>
        </Notice>
      )}
    </Form>
  );
}
