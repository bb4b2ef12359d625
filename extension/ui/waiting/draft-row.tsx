import type { VNode } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';
import { problemText } from '../../../protocol/waiting-words.ts';
import { Icon } from '../base/icon.tsx';
import { language } from '../base/language.ts';
import { answered, mayHavePages, nameOf } from './drafts.ts';
import type { Draft, Remark } from './drafts.ts';
import { QuestionPictures, ReadingButtons } from './readings.tsx';
import { t } from './texts.ts';

const SHOWN_BY_BROWSER = /^image\/(?:jpeg|png|webp|gif)$/;

function Preview({ file, wanted }: { file: File; wanted: boolean }): VNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!wanted || !SHOWN_BY_BROWSER.test(file.type)) return undefined;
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
  research: string;
  draft: Draft;
  remark: Remark | undefined;
  pictured: boolean;
  onChange: (draft: Draft | undefined) => void;
  /** The human has chosen one of its readings. */
  onAnswer: (draft: Draft) => void;
}

export function DraftRow({ research, draft, remark, pictured, onChange, onAnswer }: RowProps): VNode {
  const id = useId();
  const { file, numbers, readings } = draft;
  const name = nameOf(draft);
  const problem = draft.answered ? undefined : draft.problem;
  const pictures = draft.problem?.question?.pictures;
  const wrong = problem !== undefined || (remark !== undefined && remark !== 'notAsked');
  const words = problem
    ? problemText(problem, language)
    : remark
      ? t(`add.${remark}`)
      : mayHavePages(draft) && t('add.pages');
  return (
    <li class="draft">
      <Preview file={file} wanted={pictured} />
      <span>{name}</span>
      <input
        value={numbers}
        placeholder={t('ask.number')}
        aria-label={t('add.number', { file: name })}
        aria-invalid={wrong}
        aria-describedby={id}
        onInput={(event) =>
          onChange({ ...draft, numbers: event.currentTarget.value, pages: undefined, answered: true })
        }
      />
      <button
        type="button"
        class="quiet small"
        aria-label={t('add.remove', { file: name })}
        onClick={() => onChange(undefined)}
      >
        <Icon name="close" />
      </button>
      <small
        id={id}
        class={wrong && readings.length === 0 ? 'bad' : (problem ?? remark) && 'caution'}
        aria-live="polite"
      >
        {words}
      </small>
      {pictured && pictures && !SHOWN_BY_BROWSER.test(file.type) && (
        <QuestionPictures research={research} pictures={pictures} />
      )}
      {readings.length > 0 && (
        <div class="row">
          <ReadingButtons readings={readings} onChoose={(reading) => onAnswer(answered(draft, reading))} />
        </div>
      )}
    </li>
  );
}
