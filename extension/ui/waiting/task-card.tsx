import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { answerCommand, stateText } from '../../../protocol/waiting-words.ts';
import { Copyable } from '../base/controls.tsx';
import { formatDate, language } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { Actions } from './actions.tsx';
import { AddImages } from './add-images.tsx';
import { AnswerForm } from './answer-form.tsx';
import { AskedPermission } from './asked-permission.tsx';
import { MissingChips, SavedChips } from './chips.tsx';
import { plansFor, withFiles } from './drafts.ts';
import type { Draft } from './drafts.ts';
import { FolderQuestions } from './folder-questions.tsx';
import { ProblemList } from './outcome.tsx';
import { t } from './texts.ts';

function Images({ task }: { task: WaitingTask }): VNode | null {
  const { book, saved, unconfirmed, missing, research } = task;
  if (!book || saved.length + missing.length === 0) return null;
  return (
    <dl class="holdings">
      {saved.length > 0 && (
        <div>
          <dt>{t('saved')}</dt>
          <dd>
            <SavedChips research={research} recordset={book.id} numbers={saved} unconfirmed={unconfirmed} />
          </dd>
        </div>
      )}
      {missing.length > 0 && (
        <div>
          <dt>{t('missing')}</dt>
          <dd>
            <MissingChips task={task} />
          </dd>
        </div>
      )}
    </dl>
  );
}

function Remarks({ task }: { task: WaitingTask }): VNode {
  const faults = task.problems.filter(({ question }) => !question);
  return (
    <>
      {task.kind === 'images' && !task.numbered && <p class="muted">{t('numberless')}</p>}
      {task.heldBack && <Notice tone="caution">{t('heldBack', task.heldBack)}</Notice>}
      <FolderQuestions task={task} />
      {faults.length + task.moreProblems > 0 && (
        <Notice tone="caution" title={t('problems')}>
          <ProblemList problems={faults} />
          {task.moreProblems > 0 && <p>{t('moreProblems', { count: task.moreProblems })}</p>}
        </Notice>
      )}
      {task.asks && <AskedPermission key={task.wait} ask={task.asks} />}
      {task.endsWithCheck && <p>{t('check.pass')}</p>}
      {task.kind === 'check' && (
        <div class="stack tight">
          <p class="muted">{t(task.endsWithCheck ? 'check.else' : 'check.how')}</p>
          <Copyable text={answerCommand(task)} />
        </div>
      )}
    </>
  );
}

export function TaskCard({ task, nameResearch }: { task: WaitingTask; nameResearch: boolean }): VNode {
  const id = useId();
  // Each keeps the wait that it was begun for, which the task may leave meanwhile.
  const [adding, setAdding] = useState<{ task: WaitingTask; drafts: Draft[] }>();
  const [answering, setAnswering] = useState<WaitingTask>();
  const [dropping, setDropping] = useState(false);
  const { book } = task;
  const addingTo = adding && adding.task.wait !== task.wait ? adding.task : task;
  const setDrafts = (drafts: Draft[]): void =>
    setAdding(drafts.length > 0 ? { task: addingTo, drafts } : undefined);
  const latest = useRef<Draft[]>([]);
  latest.current = adding?.drafts ?? [];
  function add(files: File[]): void {
    void plansFor(addingTo, withFiles(latest.current, files))
      // The files can still be given numbers, and filing them then names the fault.
      .catch(() => undefined)
      .then((plans) =>
        setDrafts(
          withFiles(latest.current, files).map((draft) => {
            const plan = draft.answered ? undefined : plans?.get(draft.file);
            return plan ? { ...draft, ...plan } : draft;
          }),
        ),
      );
  }

  return (
    <article
      class={`card task stack${dropping ? ' dropping' : ''}`}
      aria-labelledby={id}
      data-task={task.task}
      onDragOver={(event) =>
        setDropping(book !== null && event.dataTransfer?.types.includes('Files') === true)
      }
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        if (book) add([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <div class="stack tight">
        <div class="row spread">
          <small>
            {[task.task, nameResearch && task.researchName, t('since', { date: formatDate(task.since) })]
              .filter(Boolean)
              .join(' · ')}
          </small>
          <span class="chip">{stateText(task, language)}</span>
        </div>
        <h3 id={id}>{task.what}</h3>
        {book && (
          <p>
            {book.title} {book.facts.length > 0 && <span class="muted">· {book.facts.join(' · ')}</span>}
          </p>
        )}
        {task.on !== null && !task.asks && <blockquote>{task.on}</blockquote>}
      </div>
      <Images task={task} />
      <Remarks task={task} />
      <Actions task={task} onFiles={add} onAnswer={() => setAnswering(task)} />
      {adding && <AddImages task={addingTo} drafts={adding.drafts} onChange={setDrafts} />}
      {answering && <AnswerForm task={answering} onClose={() => setAnswering(undefined)} />}
    </article>
  );
}
