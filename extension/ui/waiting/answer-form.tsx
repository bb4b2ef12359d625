import type { VNode } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { MAX_TEXT_LENGTH } from '../../../policy/typed-text.ts';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { Field } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { formatNumber } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { Form } from './form.tsx';
import { TellOutcome } from './outcome.tsx';
import { t } from './texts.ts';
import { refOf, WaitFailure } from './wait.tsx';

export function AnswerForm({ task, onClose }: { task: WaitingTask; onClose: () => void }): VNode {
  const [answer, setAnswer] = useState('');
  const field = useRef<HTMLTextAreaElement>(null);
  const { run, failure } = useAction();
  const tell = useContext(TellOutcome);
  useEffect(() => field.current?.focus(), []);
  // A `maxlength` would cut a pasted text without a word.
  const length = Array.from(answer.trim()).length;
  const tooLong = length > MAX_TEXT_LENGTH;

  async function send(): Promise<void> {
    await callHost('waiting.answer', { ...refOf(task), answer });
    tell({ text: t('returned', { task: task.task }) });
    onClose();
  }
  return (
    <Form class="stack inset" onSend={() => run(send)}>
      <Field label={t('answer.label')} hint={t('answer.hint')}>
        <textarea
          ref={field}
          rows={3}
          value={answer}
          aria-invalid={tooLong}
          onInput={(event) => setAnswer(event.currentTarget.value)}
        />
      </Field>
      {tooLong && (
        <Notice tone="bad">
          {t('answer.tooLong', { count: formatNumber(length), most: formatNumber(MAX_TEXT_LENGTH) })}
        </Notice>
      )}
      <WaitFailure failure={failure} />
      <div class="row end">
        <button type="button" onClick={onClose}>
          {t('cancel')}
        </button>
        <button type="submit" class="primary" disabled={length === 0 || tooLong}>
          {t('answer.send')}
        </button>
      </div>
    </Form>
  );
}
