import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Imported } from '../../../protocol/research-methods.ts';
import { Choice } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { formatNumber } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { FolderField } from './folder-field.tsx';
import { Listing } from './parts.tsx';
import { hrefOf } from './route.ts';
import { t } from './texts.ts';

function LeftOut({ title, problems }: { title: string; problems: Imported['doubts'] }): VNode | null {
  return (
    <Listing title={title} list={problems}>
      {({ file, reason }) => (
        <div class="stack tight">
          <code>{file}</code>
          <small lang="en">{reason}</small>
        </div>
      )}
    </Listing>
  );
}

/** First the plan, and only then the copying. */
export function ImportScans({ research }: { research: string }): VNode {
  const [wish, setWish] = useState({ folder: '', byNames: false });
  const [answer, setAnswer] = useState<Imported & { of: typeof wish; dryRun: boolean }>();
  const { run, busy, failure } = useAction();
  const ask = (dryRun: boolean): void =>
    run(async () =>
      setAnswer({ ...(await callHost('research.import', { research, ...wish, dryRun })), of: wish, dryRun }),
    );
  const outcome = answer?.of === wish ? answer : undefined;
  return (
    <div class="stack narrow import">
      <Form class="card stack" onSend={() => ask(true)}>
        <h2>{t('import')}</h2>
        <p>{t('import.means')}</p>
        <FolderField
          label={t('import.folder')}
          value={wish.folder}
          onInput={(folder) => setWish({ ...wish, folder })}
        />
        <Choice
          type="checkbox"
          label={t('import.byNames')}
          hint={t('import.byNames.means')}
          checked={wish.byNames}
          onChange={(byNames) => setWish({ ...wish, byNames })}
        />
        <div class="row">
          <button type="submit" class={outcome ? '' : 'primary'} disabled={busy}>
            {t('import.plan')}
          </button>
          {outcome?.dryRun && outcome.files > 0 && (
            <button type="button" class="primary" disabled={busy} onClick={() => ask(false)}>
              {t('import.go', { count: outcome.files })}
            </button>
          )}
        </div>
        {busy && <Notice>{t('import.busy')}</Notice>}
        <FailureNotice failure={failure} />
        {outcome && !outcome.dryRun && (
          <Notice tone="good" title={t('import.done', { filed: formatNumber(outcome.filed) })}>
            <a href={hrefOf('books')}>{t('screen.books')}</a>
          </Notice>
        )}
      </Form>
      {outcome?.dryRun && (
        <Listing title={t('import.books')} list={outcome.books} none={t('import.nothing')}>
          {({ folder, title, files, already, inDoubt }) => (
            <div class="stack tight">
              <strong>{title}</strong>
              <code>{folder}</code>
              <small>{t('import.counts', { files, already, inDoubt })}</small>
            </div>
          )}
        </Listing>
      )}
      {outcome && <LeftOut title={t('import.doubts')} problems={outcome.doubts} />}
      {outcome && <LeftOut title={t('import.refused')} problems={outcome.refused} />}
    </div>
  );
}
