import type { VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { MAX_IMAGES } from '../../../policy/image-number.ts';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { useAction } from '../base/hooks.ts';
import { Notice } from '../base/notice.tsx';
import { DraftRow } from './draft-row.tsx';
import { numbersOf, remarksOn } from './drafts.ts';
import type { Draft } from './drafts.ts';
import { Form } from './form.tsx';
import { outcomeOf, TellOutcome } from './outcome.tsx';
import { ReplaceChoice } from './replace-choice.tsx';
import { t } from './texts.ts';
import { upload } from './upload.ts';
import { WaitFailure } from './wait.tsx';

/** The browser decodes a whole scan to draw it small, so only the first get a picture. */
const PREVIEWS = 30;

export function AddImages({
  task,
  drafts,
  onChange,
}: {
  task: WaitingTask;
  drafts: Draft[];
  onChange: (drafts: Draft[]) => void;
}): VNode {
  const [replace, setReplace] = useState(false);
  const [progress, setProgress] = useState(0);
  const stop = useRef<AbortController>(null);
  const form = useRef<HTMLFormElement>(null);
  // More files may be dropped while these are being sent.
  const latest = useRef({ drafts, onChange });
  latest.current = { drafts, onChange };
  const { run, busy, failure } = useAction();
  const tell = useContext(TellOutcome);
  useEffect(() => form.current?.querySelector('input')?.focus(), []);

  const remarks = remarksOn(drafts, task);
  const tooMany = drafts.length > MAX_IMAGES;
  const blocked = tooMany || remarks.some((remark) => remark === 'needsNumber' || remark === 'twice');
  const mayReplace = drafts.some(
    (draft) =>
      draft.problem?.code === 'number-taken' ||
      numbersOf(draft).some((number) => task.saved.includes(number)),
  );

  async function send(): Promise<void> {
    setProgress(0);
    const { signal } = (stop.current = new AbortController());
    const filed = await upload(task, drafts, {
      replace: replace && mayReplace,
      signal,
      onProgress: setProgress,
    });
    if (!filed) return;
    const problems = new Map(filed.refused.map((problem) => [drafts[Number(problem.file)], problem]));
    const went = (draft: Draft): boolean =>
      filed.taken.length > 0 && drafts.includes(draft) && !problems.has(draft);
    latest.current.onChange(
      latest.current.drafts
        .filter((draft) => !went(draft))
        .map((draft) => ({ ...draft, problem: problems.get(draft) })),
    );
    setReplace(false);
    if (filed.taken.length === 0 || !task.book) return;
    // Once the task has left the list, this form cannot show what was refused.
    const refused = filed.woken.includes(task.task)
      ? [...problems].map(([draft, problem]) => ({ ...problem, file: draft?.file.name ?? '' }))
      : [];
    tell({ ...outcomeOf(filed, { research: task.research, recordset: task.book.id }), refused });
  }

  return (
    <Form class="stack inset" formRef={form} onSend={() => run(send)}>
      <fieldset class="stack" disabled={busy}>
        <legend>{t('add.title')}</legend>
        <ul class="drafts">
          {(tooMany ? [] : drafts).map((draft, index) => (
            <DraftRow
              key={draft.file}
              draft={draft}
              remark={remarks[index]}
              pictured={index < PREVIEWS}
              onChange={(changed) => onChange(drafts.toSpliced(index, 1, ...(changed ? [changed] : [])))}
            />
          ))}
        </ul>
        {mayReplace && <ReplaceChoice checked={replace} onChange={setReplace} />}
      </fieldset>
      {tooMany && <Notice tone="bad">{t('add.tooMany', { most: MAX_IMAGES })}</Notice>}
      <WaitFailure failure={failure} />
      {busy && (
        <label class="stack tight">
          <small role="status">{t(progress < 1 ? 'add.sending' : 'add.checking')}</small>
          {progress < 1 && <progress value={progress} />}
          {progress === 1 && <progress />}
        </label>
      )}
      <div class="row end">
        <button
          type="button"
          disabled={busy && progress === 1}
          onClick={() => (busy ? stop.current?.abort() : onChange([]))}
        >
          {t('cancel')}
        </button>
        <button type="submit" class="primary" disabled={blocked || busy}>
          {t('add.file', { count: drafts.length })}
        </button>
      </div>
    </Form>
  );
}
