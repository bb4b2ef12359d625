import type { ComponentChildren, VNode } from 'preact';
import type { FindLine, SearchLine, TaskLine } from '../../../protocol/research-methods.ts';
import { Field } from '../base/controls.tsx';
import type { Query } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { formatDate, formatNumber } from '../base/language.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { hrefOf } from './route.ts';
import { t, titleOf } from './texts.ts';

export function Answered<Value>({
  query,
  children,
}: {
  query: Query<Value>;
  children: (value: Value) => VNode | null;
}): VNode {
  const { value, failure } = query;
  return (
    <>
      <FailureNotice failure={failure} />
      {value === undefined ? !failure && <Loading /> : children(value)}
    </>
  );
}

interface TextFieldProps {
  label: string;
  name: string;
  value: string;
  hint?: string | undefined;
  rows?: number;
  required?: boolean;
  invalid?: boolean;
  list?: string;
  onInput: (value: string) => void;
}

export function TextField({ label, hint, rows, invalid, list, onInput, ...rest }: TextFieldProps): VNode {
  const shared = {
    ...rest,
    'aria-invalid': invalid,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <Field label={label} hint={hint}>
      {rows ? <textarea rows={rows} {...shared} /> : <input list={list} autocomplete="off" {...shared} />}
    </Field>
  );
}

/** A card with a list, of which the host may have sent only the first. */
export function Listing<Each>(props: {
  title: string;
  list: { first: Each[]; total: number };
  none?: string;
  children: (each: Each, index: number) => ComponentChildren;
  foot?: ComponentChildren;
}): VNode | null {
  const { title, list, none, children, foot } = props;
  const more = list.total - list.first.length;
  if (list.total === 0 && none === undefined) return null;
  return (
    <section class="card stack listing" aria-label={title}>
      <h2>
        {title} {list.total > 0 && <span class="chip">{formatNumber(list.total)}</span>}
      </h2>
      {list.total === 0 ? (
        <p class="muted">{none}</p>
      ) : (
        <ul class="divided">
          {list.first.map((each, index) => (
            <li key={index}>{children(each, index)}</li>
          ))}
        </ul>
      )}
      {more > 0 && <small>{t('more', { count: formatNumber(more) })}</small>}
      {foot}
    </section>
  );
}

const FIND_LOOKS = {
  unconfirmed: ['caution', 'question'],
  confirmed: ['good', 'done'],
  rejected: ['bad', 'barred'],
  changed: ['bad', 'warning'],
} as const;

export function FindChip({ state }: Pick<FindLine, 'state'>): VNode {
  const [tone, icon] = FIND_LOOKS[state];
  return (
    <span class={`chip ${tone}`} data-find-state={state}>
      <Icon name={icon} />
      {t(`find.${state}`)}
    </span>
  );
}

export function FindRow({ find }: { find: FindLine }): VNode {
  return (
    <div class="row">
      <a class="grow" href={hrefOf('find', find.id)}>
        {titleOf(find)}
      </a>
      <small>{find.date}</small>
      <FindChip state={find.state} />
    </div>
  );
}

export function SearchRow({ search }: { search: SearchLine }): VNode {
  const { query, result, time, recordset, book, searched, notSearched, first } = search;
  return (
    <div class="stack tight">
      <div class="row">
        <strong class="grow">{query}</strong>
        <span class="chip">{t(`result.${result}`)}</span>
      </div>
      <small>
        {formatDate(time)}
        {recordset !== null && ' · '}
        {recordset !== null && (
          <a href={hrefOf('books', recordset, ...(first === null ? [] : [first]))}>
            {searched === '' ? book : `${book ?? ''}: ${searched}`}
          </a>
        )}
      </small>
      {notSearched !== '' && (
        <small class="with-icon caution">
          <Icon name="warning" />
          {t('notSearched', { numbers: notSearched })}
        </small>
      )}
    </div>
  );
}

const TASK_TONES = { open: 'info', waiting: 'caution', done: 'good' };

export function TaskRow({ task, children }: { task: TaskLine; children?: ComponentChildren }): VNode {
  return (
    <div class="stack tight" data-task={task.id}>
      <div class="row">
        <span class="grow">
          <small>{task.id}</small> {task.what}
        </span>
        <span class={`chip ${TASK_TONES[task.state]}`}>{t(`state.${task.state}`)}</span>
        {children}
      </div>
      {task.result !== null && <small class="typed">{task.result}</small>}
    </div>
  );
}
