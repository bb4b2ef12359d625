import type { VNode } from 'preact';
import type { Failure } from '../../../protocol/errors.ts';
import type { WaitRef } from '../../../protocol/waiting-methods.ts';
import { FailureNotice } from '../base/notice.tsx';
import { t } from './texts.ts';

/** Names the very wait that the human saw. The host refuses a step for one that has since changed. */
export function refOf({ research, task, wait }: WaitRef): WaitRef {
  return { research, task, wait };
}

export function WaitFailure({ failure }: { failure: Failure | undefined }): VNode {
  return (
    <FailureNotice
      failure={failure}
      words={failure?.code === 'wait-changed' ? t('waitChanged') : undefined}
    />
  );
}
