import { createContext } from 'preact';
import type { VNode } from 'preact';
import { useContext, useEffect, useRef } from 'preact/hooks';
import type { Mended } from '../../../protocol/mending-methods.ts';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { t } from './mend-texts.ts';

/** The human's last mending. It is shown apart from its subject, which may have left the page by then. */
export interface Mending extends Partial<Mended> {
  research: string;
  text: string;
  /** The change that it has taken back. */
  undone?: string;
}

export const TellMending = createContext<(mending: Mending) => void>(() => undefined);

/** Like `useAction`, for a step that is then reported with `text`, and can be undone. */
export function useMending(research: string): Omit<ReturnType<typeof useAction>, 'run'> & {
  mend: (text: string, work: () => Promise<Omit<Mending, 'research' | 'text'>>) => void;
} {
  const { run, ...state } = useAction();
  const tell = useContext(TellMending);
  return { ...state, mend: (text, work) => run(async () => tell({ research, text, ...(await work()) })) };
}

export function UndoButton({
  research,
  change,
  of,
}: {
  research: string;
  change: string;
  of?: string;
}): VNode {
  const { mend, failure } = useMending(research);
  function undo({ detail }: MouseEvent): void {
    // The second click of a double click would fall on the step before.
    if (detail <= 1)
      mend(t('undo.done'), () =>
        callHost('mending.undo', { research, change }).then(() => ({ undone: change })),
      );
  }
  return (
    <>
      <button type="button" class="small" data-undo aria-label={of && `${t('undo')}: ${of}`} onClick={undo}>
        {t('undo')}
      </button>
      <FailureNotice
        failure={failure}
        words={failure?.code === 'changed-since' ? t('undo.late') : undefined}
      />
    </>
  );
}

export function MendingNotice({ mending, onClose }: { mending: Mending; onClose: () => void }): VNode {
  const { research, text, change, woken = [], waiting = [] } = mending;
  const notice = useRef<HTMLDivElement>(null);
  // The button that was pressed may be gone, so the keyboard goes on from here.
  useEffect(() => notice.current?.focus({ preventScroll: true }), [mending]);
  const sentences = [
    text,
    ...woken.map((task) => t('woken', { task })),
    ...waiting.map((task) => t('waitsAgain', { task })),
  ];
  return (
    <div class="outcome" ref={notice} tabIndex={-1}>
      <Notice tone="good">
        <div class="row">
          <strong class="grow">{sentences.join(' ')}</strong>
          {change && <UndoButton key={change} research={research} change={change} />}
          <button type="button" class="quiet small" aria-label={t('close')} onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
      </Notice>
    </div>
  );
}
