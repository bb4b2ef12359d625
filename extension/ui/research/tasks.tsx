import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice } from '../base/notice.tsx';
import { pageUrl } from '../base/pages.ts';
import { Form } from '../waiting/form.tsx';
import { useMending } from '../waiting/mend-outcome.tsx';
import { Answered, Listing, TaskRow, TextField } from './parts.tsx';
import { RunPanel } from './run-panel.tsx';
import { t } from './texts.ts';

function NewTask({ research, book }: { research: string; book: string }): VNode {
  const [what, setWhat] = useState('');
  const [where, setWhere] = useState(book);
  const books = useHost('research.books', { research, words: '' }, ['waiting']).value?.first ?? [];
  const { run, failure } = useAction();
  const add = (): void =>
    run(() => callHost('research.addTask', { research, what, where }).then(() => setWhat('')));
  return (
    <Form class="card stack new-task" onSend={add}>
      <h2>{t('task.new')}</h2>
      <TextField
        name="what"
        label={t('task.what')}
        hint={t('task.what.like')}
        rows={3}
        required
        value={what}
        onInput={setWhat}
      />
      <Field label={t('book')}>
        <select name="where" value={where} onChange={(event) => setWhere(event.currentTarget.value)}>
          <option value="">{t('task.anyBook')}</option>
          {books.map(({ id, title, facts }) => (
            <option key={id} value={id}>
              {[title, facts].filter(Boolean).join(' · ')}
            </option>
          ))}
        </select>
      </Field>
      <FailureNotice failure={failure} />
      <div class="row">
        <button type="submit" class="primary">
          {t('task.add')}
        </button>
      </div>
    </Form>
  );
}

export function Tasks({ research, book = '' }: { research: string; book?: string | undefined }): VNode {
  const { mend, failure } = useMending(research);
  const change = (how: 'reopen' | 'remove', id: string): void =>
    mend(t(`done.${how}`, { title: id }), () => callHost(`mending.${how}`, { research, kind: 'task', id }));
  return (
    <Answered query={useHost('research.tasks', { research }, ['waiting'])}>
      {(tasks) => (
        <>
          <div class="columns">
            <NewTask research={research} book={book} />
            <RunPanel research={research} hasWork={tasks.first.some(({ state }) => state === 'open')} />
          </div>
          <FailureNotice failure={failure} />
          <Listing title={t('screen.tasks')} list={tasks} none={t('task.none')}>
            {(task) => (
              <TaskRow task={task}>
                {task.state === 'waiting' && <a href={pageUrl('waiting')}>{t('review.toWaiting')}</a>}
                {(task.state === 'done' ? (['reopen', 'remove'] as const) : (['remove'] as const)).map(
                  (how) => (
                    <button
                      key={how}
                      type="button"
                      class="quiet small"
                      aria-label={`${t(how)}: ${task.id}`}
                      onClick={() => change(how, task.id)}
                    >
                      {t(how)}
                    </button>
                  ),
                )}
              </TaskRow>
            )}
          </Listing>
        </>
      )}
    </Answered>
  );
}
