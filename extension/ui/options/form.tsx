import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice } from '../base/notice.tsx';
import { t } from './texts.ts';

const EXPLAINED = ['web-changed', 'bad-folder'] as const;

interface FormProps {
  changed: boolean;
  /** Gives false where a field holds a mistake. */
  save: () => Promise<boolean>;
  /** Further buttons. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** Nothing in it holds until it is saved, and it says so. */
export function Form({ changed, save, actions, children }: FormProps): VNode {
  const { run, failure } = useAction();
  const [outcome, setOutcome] = useState<{ saved: boolean }>();
  const form = useRef<HTMLFormElement>(null);
  const code = EXPLAINED.find((each) => each === failure?.code);

  useEffect(() => {
    if (outcome?.saved === false) form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [outcome]);
  useEffect(() => {
    const hold = (event: Event): void => event.preventDefault();
    if (changed) addEventListener('beforeunload', hold);
    return () => removeEventListener('beforeunload', hold);
  }, [changed]);

  function submit(event: Event): void {
    event.preventDefault();
    setOutcome(undefined);
    run(async () => setOutcome({ saved: await save() }));
  }

  const state = outcome?.saved === false ? 'mistakes' : changed ? 'unsaved' : outcome && 'saved';
  return (
    <form class="stack" ref={form} onSubmit={submit} onInput={() => setOutcome(undefined)} noValidate>
      {children}
      <FailureNotice failure={failure} words={code && t(`form.${code}`)} />
      <div class="row">
        <button type="submit" class={changed ? 'primary' : undefined}>
          {t('form.save')}
        </button>
        <span class={`grow form-state ${state ?? ''}`} role="status">
          {state === 'saved' && <Icon name="check" />}
          {state && t(`form.${state}`)}
        </span>
        {actions}
      </div>
    </form>
  );
}
