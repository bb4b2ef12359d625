import type { VNode } from 'preact';
import { useContext, useRef, useState } from 'preact/hooks';
import type { WaitingTask } from '../../../protocol/waiting-methods.ts';
import { Copyable, ExternalLink } from '../base/controls.tsx';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { TellOutcome } from './outcome.tsx';
import { t } from './texts.ts';
import { refOf, WaitFailure } from './wait.tsx';

export function Actions({
  task,
  onFiles,
  onAnswer,
}: {
  task: WaitingTask;
  onFiles: (files: File[]) => void;
  onAnswer: () => void;
}): VNode {
  const picker = useRef<HTMLInputElement>(null);
  const [byHand, setByHand] = useState<{ words: string; text: string }>();
  const { run, failure } = useAction();
  const tell = useContext(TellOutcome);
  const { folder } = task;

  async function discuss(): Promise<void> {
    const { opened, command } = await callHost('waiting.discuss', refOf(task));
    setByHand(opened ? undefined : { words: t('noTerminal'), text: command });
  }
  async function openFolder(text: string): Promise<void> {
    const { opened } = await callHost('waiting.openFolder', refOf(task));
    setByHand({ words: opened ? t('howTo', { number: task.missing[0] ?? 40 }) : t('notOpened'), text });
  }
  async function finish(): Promise<void> {
    await callHost('waiting.answer', { ...refOf(task), answer: null });
    tell({ text: t('returned', { task: task.task }) });
  }
  function picked(input: HTMLInputElement): void {
    onFiles([...(input.files ?? [])]);
    input.value = '';
  }

  return (
    <>
      <div class="row actions">
        {task.book && (
          <button type="button" class="primary small" onClick={() => picker.current?.click()}>
            <Icon name="upload" />
            {t('addImages')}
          </button>
        )}
        {task.url !== null && (
          <ExternalLink class="button small" href={task.url}>
            {t('openSite')}
          </ExternalLink>
        )}
        {task.endsWithCheck && (
          <button type="button" class="small" onClick={() => run(finish)}>
            <Icon name="check" />
            {t('check.passed')}
          </button>
        )}
        {task.kind !== 'check' && (
          <button type="button" class="small" onClick={onAnswer}>
            {t('answer')}
          </button>
        )}
        <button type="button" class="small" onClick={() => run(discuss)}>
          {t('discuss')}
        </button>
        {folder !== null && (
          <button type="button" class="small" onClick={() => run(() => openFolder(folder))}>
            {t('openFolder')}
          </button>
        )}
        {task.kind === 'images' && !task.numbered && (
          <button type="button" class="small" onClick={() => run(finish)}>
            <Icon name="check" />
            {t('done')}
          </button>
        )}
      </div>
      {task.book && (
        <input ref={picker} type="file" multiple hidden onChange={(event) => picked(event.currentTarget)} />
      )}
      {byHand && (
        <div class="stack tight" role="status">
          <p class="muted">{byHand.words}</p>
          <Copyable text={byHand.text} />
        </div>
      )}
      <WaitFailure failure={failure} />
    </>
  );
}
