import type { VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { MAX_IMAGES } from '../../../policy/image-number.ts';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { useAction } from '../base/hooks.ts';
import { Notice } from '../base/notice.tsx';
import { DraftRow } from './draft-row.tsx';
import { answered, nameOf, numbersOf, remarksOn } from './drafts.ts';
import type { Draft } from './drafts.ts';
import { Form } from './form.tsx';
import { outcomeOf, TellOutcome } from './outcome.tsx';
import { AnswersForAll, sharedReadings } from './readings.tsx';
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
  const isBlocked = (all: Draft[]): boolean =>
    tooMany || remarksOn(all, task).some((remark) => remark === 'needsNumber' || remark === 'twice');
  const mayReplace = drafts.some(
    (draft) =>
      draft.problem?.code === 'number-taken' ||
      numbersOf(draft).some((number) => task.saved.includes(number)),
  );

  async function send(sent: Draft[]): Promise<void> {
    setProgress(0);
    const { signal } = (stop.current = new AbortController());
    const filed = await upload(task, sent, {
      replace: replace && mayReplace,
      signal,
      onProgress: setProgress,
    });
    if (!filed) return;
    const stay = filed.refused.map(({ draft, problem }) => ({
      ...draft,
      problem,
      answered: false,
      readings: problem.question?.readings ?? [],
    }));
    const isOver = (draft: Draft): boolean =>
      sent.includes(draft) && (filed.wereSent || filed.refused.some((each) => each.draft === draft));
    latest.current.onChange([...stay, ...latest.current.drafts.filter((draft) => !isOver(draft))]);
    setReplace(false);
    if (filed.taken.length === 0 || !task.book) return;
    // Once the task has left the list, this form cannot show what was refused.
    const refused = filed.woken.includes(task.task)
      ? stay.map((draft) => ({ ...draft.problem, file: nameOf(draft) }))
      : [];
    tell({ ...outcomeOf(filed, { research: task.research, recordset: task.book.id }), refused });
  }

  /** The click that answers the last question also files. */
  function answer(all: Draft[]): void {
    onChange(all);
    if (!isBlocked(all)) run(() => send(all));
  }

  return (
    <Form class="stack inset" formRef={form} onSend={() => run(() => send(drafts))}>
      <fieldset class="stack" disabled={busy}>
        <legend>{t('add.title')}</legend>
        <ul class="drafts">
          {(tooMany ? [] : drafts).map((draft, index) => (
            <DraftRow
              key={draft.member ?? draft.file}
              research={task.research}
              onAnswer={(changed) => answer(drafts.with(index, changed))}
              draft={draft}
              remark={remarks[index]}
              pictured={index < PREVIEWS}
              onChange={(changed) => onChange(drafts.toSpliced(index, 1, ...(changed ? [changed] : [])))}
            />
          ))}
        </ul>
        <AnswersForAll
          items={tooMany ? [] : drafts.filter((draft) => !draft.answered)}
          readingsOf={({ problem, readings }) => sharedReadings(problem?.code, readings)}
          onChoose={(chosen) =>
            answer(
              drafts.map((draft) => {
                const reading = chosen.get(draft);
                return reading ? answered(draft, reading) : draft;
              }),
            )
          }
        />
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
        <button type="submit" class="primary" disabled={isBlocked(drafts) || busy}>
          {t('add.file', { count: drafts.length })}
        </button>
      </div>
    </Form>
  );
}
