import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RECORD_KINDS } from '../../../protocol/mending-methods.ts';
import type { ResearchToMend } from '../../../protocol/mending-methods.ts';
import { Field } from '../base/controls.tsx';
import { formatDate, formatTime } from '../base/language.ts';
import { UndoButton } from './mend-outcome.tsx';
import { Records } from './mend-records.tsx';
import { readable, t } from './mend-texts.ts';

const PARTS = [...RECORD_KINDS, 'change'] as const;

function Changes({ research, changes }: ResearchToMend): VNode {
  if (changes.length === 0) return <p class="muted">{t('none')}</p>;
  return (
    <ul class="records">
      {changes.map(({ id, time, author, action, subject, value, undone }) => {
        const isOfImages = subject.includes(':');
        const text = t(`done.${action}`, { from: readable(subject), to: readable(value) });
        return (
          <li key={id} class="row">
            <div class="stack tight grow">
              <small>{[formatDate(time), formatTime(time), t(`by.${author}`)].join(' · ')}</small>
              <span>{text}</span>
              {!isOfImages && <small>{value}</small>}
            </div>
            {undone === null ? (
              <UndoButton research={research} change={id} of={text} />
            ) : (
              <small>{t('undo.done')}</small>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Everything that is filed or recorded, for putting right at any time. */
export function PutRight({ researches }: { researches: ResearchToMend[] }): VNode | null {
  const [open, setOpen] = useState(false);
  const [dir, setDir] = useState<string>();
  const [part, setPart] = useState<(typeof PARTS)[number]>('book');
  const chosen = researches.find(({ research }) => research === dir) ?? researches[0];
  if (!chosen) return null;
  return (
    <details class="card put-right" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{t('title')}</strong> <small>{t('lead')}</small>
      </summary>
      {open && (
        <div class="stack">
          {researches.length > 1 && (
            <Field label={t('research')}>
              <select value={chosen.research} onChange={(event) => setDir(event.currentTarget.value)}>
                {researches.map(({ research, name }) => (
                  <option key={research} value={research}>
                    {name}
                  </option>
                ))}
              </select>
            </Field>
          )}
          <div class="row actions parts">
            {PARTS.map((each) => (
              <button
                key={each}
                type="button"
                class="small"
                aria-pressed={each === part}
                onClick={() => setPart(each)}
              >
                {t(`part.${each}`)}
              </button>
            ))}
          </div>
          {part === 'change' ? (
            <Changes {...chosen} />
          ) : (
            <Records key={`${chosen.research} ${part}`} research={chosen.research} kind={part} />
          )}
        </div>
      )}
    </details>
  );
}
