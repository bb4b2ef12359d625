import { createContext } from 'preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatNumbers } from '../../../policy/image-number.ts';
import type { Filed, Problem } from '../../../protocol/waiting-methods.ts';
import { problemText } from '../../../protocol/waiting-words.ts';
import { Icon } from '../base/icon.tsx';
import { language } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { SavedChips } from './chips.tsx';
import type { BookRef, SavedNumbers } from './chips.tsx';
import { t } from './texts.ts';

/** What came of the human's last step. It is shown apart from the task, which may have left the list by then. */
export interface Outcome {
  text: string;
  saved?: SavedNumbers;
  refused?: Problem[];
}

export const TellOutcome = createContext<(outcome: Outcome) => void>(() => undefined);

export function outcomeOf({ taken, woken }: Omit<Filed, 'refused'>, book: BookRef): Outcome {
  const numbers = taken.map(({ image }) => image);
  const unconfirmed = taken.filter(({ confirmed }) => confirmed === false).map(({ image }) => image);
  const sentences = [
    t('filed', { numbers: formatNumbers(numbers) }),
    ...woken.map((task) => t('returned', { task })),
  ];
  return { text: sentences.join(' '), saved: { ...book, numbers, unconfirmed } };
}

export function ProblemList({ problems }: { problems: Problem[] }): VNode {
  return (
    <ul class="problems">
      {problems.map((problem) => (
        <li key={problem.file}>
          <code>{problem.file}</code> {problemText(problem, language)}
        </li>
      ))}
    </ul>
  );
}

export function OutcomeNotice({ outcome, onClose }: { outcome: Outcome; onClose: () => void }): VNode {
  const { text, saved, refused = [] } = outcome;
  const notice = useRef<HTMLDivElement>(null);
  // The button that was pressed is gone, so the keyboard goes on from here.
  useEffect(() => notice.current?.focus({ preventScroll: true }), [outcome]);
  return (
    <div class="outcome" ref={notice} tabIndex={-1}>
      <Notice tone={refused.length > 0 ? 'caution' : 'good'}>
        <div class="row top">
          <strong class="grow">{text}</strong>
          <button type="button" class="quiet small" aria-label={t('close')} onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
        {saved && <SavedChips key={text} {...saved} />}
        {refused.length > 0 && <ProblemList problems={refused} />}
      </Notice>
    </div>
  );
}
