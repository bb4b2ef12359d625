import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Region } from '../../../policy/region.ts';
import type { FindDraft, FindInFull } from '../../../protocol/research-methods.ts';
import { useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { language } from '../base/language.ts';
import { Empty, FailureNotice, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { useMending } from '../waiting/mend-outcome.tsx';
import { FindFacts } from './find-facts.tsx';
import { FindForm } from './find-form.tsx';
import { forget, isKept } from './kept.ts';
import { useKeys } from './keys.ts';
import { Answered, FindChip, TextField } from './parts.tsx';
import { t, titleOf } from './texts.ts';
import { inPerCent, Viewer } from './viewer.tsx';

interface CardProps {
  research: string;
  /** Beside its title. */
  children?: ComponentChildren;
  /** The human has begun or ended typing, which leafing on would lose. */
  onBusy?: (isBusy: boolean) => void;
}

/** The second click of a double click would fall on the next find. */
const once =
  (action: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail <= 1) action();
  };

function KeyButton({
  letter,
  label,
  ...button
}: {
  letter: string;
  label: string;
  class?: string;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
}): VNode {
  return (
    <button type="button" aria-keyshortcuts={letter} {...button}>
      {label}
      <kbd aria-hidden="true">{letter}</kbd>
    </button>
  );
}

function RejectForm({
  hasTask,
  onSend,
  onCancel,
}: {
  hasTask: boolean;
  onSend: (remark: string) => void;
  onCancel: () => void;
}): VNode {
  const [remark, setRemark] = useState('');
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector('input')?.focus(), []);
  return (
    <Form
      class="stack reject"
      formRef={form}
      onSend={() => onSend(remark)}
      onKeyDown={({ key }) => key === 'Escape' && onCancel()}
    >
      <TextField
        name="remark"
        label={t('reject.why')}
        hint={hasTask ? t('reject.means') : undefined}
        value={remark}
        onInput={setRemark}
      />
      <div class="row">
        <button type="submit" class="primary">
          {t('reject')}
        </button>
        <button type="button" onClick={onCancel}>
          {t('cancel')}
        </button>
      </div>
    </Form>
  );
}

function Card({ research, find, children, onBusy }: CardProps & { find: FindInFull }): VNode {
  const keptAs = `${research} ${find.id}`;
  const [mode, setMode] = useState<'correct' | 'reject' | 'draw' | undefined>(
    isKept(keptAs) ? 'correct' : undefined,
  );
  const [seen, setSeen] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  const { mend, failure } = useMending(research);
  // A rejection is of the find as it was when the human began to say why.
  const version = useRef(find.version);
  if (mode === undefined) version.current = find.version;
  const shown = { research, find: find.id, version: version.current };
  const [title, { state, scan }] = [titleOf(find), find];
  useEffect(() => {
    onBusy?.(mode === 'correct' || mode === 'reject');
    return () => onBusy?.(false);
  }, [mode]);

  function leave(): void {
    setMode(undefined);
    heading.current?.focus({ preventScroll: true });
    // A long form has been scrolled, and the verdict stands at the top.
    heading.current?.previousElementSibling?.scrollIntoView({ block: 'nearest' });
  }
  const step: typeof mend = (text, work) => mend(text, () => work().then((mended) => (leave(), mended)));
  const confirm = (): void =>
    step(t('done.confirm', { title }), () => callHost('research.confirmFind', shown));
  const reject = (remark: string): void =>
    step(t(find.task ? 'done.rejectAndReopen' : 'done.reject', { title }), () =>
      callHost('research.rejectFind', { ...shown, remark }),
    );
  const remove = (): void => step(t('done.remove', { title }), () => callHost('research.removeFind', shown));
  const change = (fields: { image?: string; region?: string }): void =>
    step(t('done.correct', { title }), () => callHost('research.setFind', { ...shown, ...fields }));
  const correct = (draft: Partial<FindDraft>): void => {
    if (!isKept(keptAs)) leave();
    else
      step(t('done.correct', { title }), () =>
        callHost('research.setFind', { research, find: find.id, draft }).then(
          (mended) => (forget(keptAs), mended),
        ),
      );
  };
  const redraw = (box: Region): void => change({ region: inPerCent(box) });

  // Nothing is confirmed before its scan has been on the screen.
  const canConfirm =
    (state === 'unconfirmed' || state === 'rejected') && scan !== null && seen === scan.sha256;
  const canReject = state !== 'rejected';
  const isFree = mode === undefined;
  useKeys({
    c: isFree && canConfirm && confirm,
    e: isFree && (() => setMode('correct')),
    r: isFree && canReject && (() => setMode('reject')),
    escape: mode === 'draw' && leave,
  });

  return (
    <article class="card beside" data-find={find.id}>
      {scan ? (
        <Viewer
          {...{ research, scan }}
          label={t('scan', { number: find.number })}
          focus={find.lines}
          marked={find.lines ? [find.lines] : []}
          onDrawn={mode === 'draw' ? redraw : undefined}
          onShown={() => setSeen(scan.sha256)}
        >
          <strong>{t('scan', { number: find.number })}</strong>
          {find.isWhole && state !== 'changed' && (isFree || mode === 'draw') && (
            <button
              type="button"
              class="quiet small"
              aria-pressed={mode === 'draw'}
              onClick={() => setMode(isFree ? 'draw' : undefined)}
            >
              {t(find.lines ? 'draw.again' : 'draw.lines')}
            </button>
          )}
        </Viewer>
      ) : (
        <Notice tone="bad">{t('viewer.gone')}</Notice>
      )}
      <div class="stack reading">
        <div class="row">
          <FindChip state={state} />
          <small class="id">{find.id}</small>
          {children}
        </div>
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
        {state === 'changed' && (
          <Notice tone="bad">
            <p>{t('changed.long')}</p>
            {find.isReplaced && (
              <div class="row">
                <button type="button" onClick={() => change({ image: `${find.recordset}:${find.number}` })}>
                  {t('find.useNew', { number: find.number })}
                </button>
              </div>
            )}
          </Notice>
        )}
        {mode === 'correct' ? (
          <FindForm
            first={find.draft}
            action={t('save')}
            failure={failure}
            keptAs={keptAs}
            onSend={correct}
            onCancel={leave}
          />
        ) : (
          <>
            {mode === 'reject' ? (
              <RejectForm hasTask={find.task !== null} onSend={reject} onCancel={leave} />
            ) : (
              <div class="row verdict">
                {state !== 'confirmed' && (
                  <KeyButton
                    letter="C"
                    label={t('confirm')}
                    class="primary"
                    disabled={!canConfirm}
                    onClick={once(confirm)}
                  />
                )}
                <KeyButton letter="E" label={t('correct')} onClick={() => setMode('correct')} />
                {canReject && <KeyButton letter="R" label={t('reject')} onClick={() => setMode('reject')} />}
                <button type="button" class="quiet small danger" onClick={once(remove)}>
                  {t('remove')}
                </button>
              </div>
            )}
            <FailureNotice
              failure={failure}
              words={failure?.code === 'changed-since' ? t('find.late') : undefined}
            />
            <FindFacts find={find} />
          </>
        )}
      </div>
    </article>
  );
}

/** A find's lines beside what was read in them, with the human's verdict. */
export function FindCard({ id, ...props }: CardProps & { id: string }): VNode {
  const query = useHost('research.find', { research: props.research, find: id, language }, ['waiting']);
  if (query.failure?.code === 'not-found')
    return (
      <Empty icon="question" title={t('find.gone')}>
        {t('find.gone.next')}
      </Empty>
    );
  return <Answered query={query}>{(find) => <Card key={id} {...props} find={find} />}</Answered>;
}
