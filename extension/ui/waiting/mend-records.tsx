import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { SEARCH_RESULTS } from '../../../protocol/mending-methods.ts';
import type { RecordKind, RecordView } from '../../../protocol/mending-methods.ts';
import { Confirm, Field } from '../base/controls.tsx';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { FailureNotice } from '../base/notice.tsx';
import { Form } from './form.tsx';
import { BookScans } from './mend-book.tsx';
import { useMending } from './mend-outcome.tsx';
import { t } from './mend-texts.ts';

const FIELDS = [
  'title',
  'callNumber',
  'place',
  'years',
  'count',
  'url',
  'what',
  'where',
  'query',
  'result',
  'images',
  'note',
] as const;
/** These may have several lines, which a field of one line would join. */
const LONG = ['what', 'query', 'note'];
const SEARCH_FROM = 6;

interface RecordProps {
  research: string;
  kind: RecordKind;
  record: RecordView;
}

function EditForm({
  research,
  kind,
  record: { id, fields },
  onClose,
}: RecordProps & { onClose: () => void }): VNode {
  // Only what was typed is sent, so that what the agent has written meanwhile stays.
  const [typed, setTyped] = useState<Record<string, string>>({});
  const { mend, failure } = useMending(research);
  const save = (): void =>
    mend(t('done.edit', { from: id }), async () => {
      const mended = await callHost('mending.edit', { research, kind, id, fields: typed });
      onClose();
      return mended;
    });
  return (
    <Form class="stack inset" onSend={save}>
      {FIELDS.filter((name) => name in fields).map((name) => {
        const control = {
          value: typed[name] ?? fields[name],
          onInput: (event: { currentTarget: { value: string } }) =>
            setTyped({ ...typed, [name]: event.currentTarget.value }),
        };
        return (
          <Field key={name} label={t(`field.${name}`)}>
            {name === 'result' ? (
              <select {...control}>
                {SEARCH_RESULTS.map((result) => (
                  <option key={result} value={result}>
                    {t(`state.${result}`)}
                  </option>
                ))}
              </select>
            ) : LONG.includes(name) ? (
              <textarea rows={2} {...control} />
            ) : (
              <input {...control} />
            )}
          </Field>
        );
      })}
      <FailureNotice failure={failure} />
      <div class="row end">
        <button type="button" onClick={onClose}>
          {t('cancel')}
        </button>
        <button type="submit" class="primary" disabled={Object.keys(typed).length === 0}>
          {t('save')}
        </button>
      </div>
    </Form>
  );
}

function RecordRow(props: RecordProps): VNode {
  const { research, kind, record } = props;
  const { id, title, state, images, fields } = record;
  const heading = useId();
  const [open, setOpen] = useState<'scans' | 'edit' | 'remove'>();
  const { mend, failure } = useMending(research);
  const toggle = (part: typeof open): void => setOpen(open === part ? undefined : part);
  const step = (verb: 'reopen' | 'remove'): void =>
    mend(t(`done.${verb}`, { from: id }), () => callHost(`mending.${verb}`, { research, kind, id }));
  const facts = [
    id,
    state && t(`state.${state}`),
    kind === 'book' && t('scans.count', { count: images }),
    fields.images,
  ];

  return (
    <li class="stack tight" aria-labelledby={heading}>
      <small>{facts.filter(Boolean).join(' · ')}</small>
      <strong id={heading}>{title}</strong>
      <div class="row actions">
        {kind === 'book' && (
          <button
            type="button"
            class="small"
            aria-expanded={open === 'scans'}
            onClick={() => toggle('scans')}
          >
            {t('scans')}
          </button>
        )}
        <button type="button" class="small" aria-expanded={open === 'edit'} onClick={() => toggle('edit')}>
          {t('edit')}
        </button>
        {(kind === 'search' || state === 'done') && (
          <button type="button" class="small" onClick={() => step('reopen')}>
            {t('reopen')}
          </button>
        )}
        <button type="button" class="small" onClick={() => (images > 0 ? setOpen('remove') : step('remove'))}>
          {t('remove')}
        </button>
      </div>
      <FailureNotice
        failure={failure}
        words={failure?.code === 'book-in-use' ? t('remove.inUse') : undefined}
      />
      {open === 'scans' && <BookScans research={research} recordset={id} />}
      {open === 'edit' && <EditForm {...props} onClose={() => setOpen(undefined)} />}
      {open === 'remove' && (
        <Confirm
          title={t('remove.ask', { title })}
          action={t('remove')}
          onAnswer={(agreed) => {
            setOpen(undefined);
            if (agreed) step('remove');
          }}
        >
          <p>{t('remove.scans')}</p>
        </Confirm>
      )}
    </li>
  );
}

/** A research's books, tasks or searches, the latest first. */
export function Records({ research, kind }: Omit<RecordProps, 'record'>): VNode {
  const [search, setSearch] = useState('');
  const { value, failure } = useHost('mending.records', { research, kind, search }, ['waiting']);
  const hidden = value ? value.matching - value.records.length : 0;
  const [searchable, setSearchable] = useState(false);
  if (!searchable && value && value.matching >= SEARCH_FROM) setSearchable(true);
  return (
    <div class="stack">
      {searchable && (
        <input
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <FailureNotice failure={failure} />
      {value?.matching === 0 && <p class="muted">{t('none')}</p>}
      <ul class="records">
        {value?.records.map((record) => (
          <RecordRow key={record.id} research={research} kind={kind} record={record} />
        ))}
      </ul>
      {hidden > 0 && <small>{t('more', { count: hidden })}</small>}
    </div>
  );
}
