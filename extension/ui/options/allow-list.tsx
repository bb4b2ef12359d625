import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { isInternalHost, parseAllowList } from '../../../policy/web-access.ts';
import { excerpt } from '../../../policy/words.ts';
import { Notice } from '../base/notice.tsx';
import { Mistake } from './fields.tsx';
import { t } from './texts.ts';

const PROBLEMS_SHOWN = 20;

export function AllowList({ text, onInput }: { text: string; onInput: (text: string) => void }): VNode {
  const id = useId();
  const { sites, problems } = parseAllowList(text);
  const internal = sites.filter((site) => !site.startsWith('*.') && isInternalHost(site));
  return (
    <div class="field">
      <label for={id}>
        <strong>{t('list.label')}</strong>
      </label>
      <textarea
        id={id}
        name="list"
        rows={Math.min(12, Math.max(4, text.split('\n').length + 1))}
        value={text}
        spellcheck={false}
        aria-invalid={problems.length > 0}
        aria-describedby={`${id}-problems ${id}-hint`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <small id={`${id}-problems`} aria-live="polite">
        {problems.slice(0, PROBLEMS_SHOWN).map(({ line, text: typed, problem }) => (
          <Mistake key={line}>
            {t('list.line', { line, text: excerpt(typed, 60) })} {t(`list.${problem}`)}
          </Mistake>
        ))}
      </small>
      <small id={`${id}-hint`}>{t('list.hint')}</small>
      {text.trim() === '' && <Notice>{t('list.empty')}</Notice>}
      {internal.length > 0 && (
        <Notice tone="caution">{t('list.internal', { sites: internal.join(', ') })}</Notice>
      )}
    </div>
  );
}
