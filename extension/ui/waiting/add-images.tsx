import type { VNode } from 'preact';
import { useContext, useEffect, useId, useRef, useState } from 'preact/hooks';
import { MAX_IMAGES } from '../../../policy/image-number.ts';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { problemText } from '../../../protocol/waiting-words.ts';
import { Choice } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { language } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { mayHavePages, numbersOf, remarksOn } from './drafts.ts';
import type { Draft, Remark } from './drafts.ts';
import { Form } from './form.tsx';
import { outcomeOf, TellOutcome } from './outcome.tsx';
import { t } from './texts.ts';
import { upload } from './upload.ts';

/** The browser decodes a whole scan to draw it small, so only the first get a picture. */
const PREVIEWS = 30;

function Preview({ file, wanted }: { file: File; wanted: boolean }): VNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!wanted || !/^image\/(?:jpeg|png|webp|gif)$/.test(file.type)) return undefined;
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file, wanted]);
  return (
    <span class="preview">
      {url && wanted ? (
        <img src={url} alt="" loading="lazy" decoding="async" onError={() => setUrl(undefined)} />
      ) : (
        <Icon name="image" />
      )}
    </span>
  );
}

interface RowProps {
  draft: Draft;
  remark: Remark | undefined;
  pictured: boolean;
  onChange: (draft: Draft | undefined) => void;
}

function DraftRow({ draft, remark, pictured, onChange }: RowProps): VNode {
  const id = useId();
  const { file, numbers, problem } = draft;
  const wrong = problem !== undefined || (remark !== undefined && remark !== 'notAsked');
  const words = problem
    ? problemText(problem, language)
    : remark
      ? t(`add.${remark}`)
      : mayHavePages(file) && t('add.pages');
  return (
    <li class="draft">
      <Preview file={file} wanted={pictured} />
      <span>{file.name}</span>
      <input
        value={numbers}
        placeholder={t('add.inOrder')}
        aria-label={t('add.number', { file: file.name })}
        aria-invalid={wrong}
        aria-describedby={id}
        onInput={(event) => onChange({ file, numbers: event.currentTarget.value })}
      />
      <button
        type="button"
        class="quiet small"
        aria-label={t('add.remove', { file: file.name })}
        onClick={() => onChange(undefined)}
      >
        <Icon name="close" />
      </button>
      <small id={id} class={wrong ? 'bad' : remark && 'caution'} aria-live="polite">
        {words}
      </small>
    </li>
  );
}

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
        {mayReplace && (
          <Choice
            type="checkbox"
            label={t('add.replace')}
            hint={t('add.replace.hint')}
            checked={replace}
            onChange={setReplace}
          />
        )}
      </fieldset>
      {tooMany && <Notice tone="bad">{t('add.tooMany', { most: MAX_IMAGES })}</Notice>}
      <FailureNotice failure={failure} />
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
