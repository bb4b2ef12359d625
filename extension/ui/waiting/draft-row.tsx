import type { VNode } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';
import { problemText } from '../../../protocol/waiting-words.ts';
import { Icon } from '../base/icon.tsx';
import { language } from '../base/language.ts';
import { mayHavePages } from './drafts.ts';
import type { Draft, Remark } from './drafts.ts';
import { t } from './texts.ts';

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

export function DraftRow({ draft, remark, pictured, onChange }: RowProps): VNode {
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
