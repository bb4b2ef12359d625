import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { useAction } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { FailureNotice } from '../base/notice.tsx';
import { t } from './words.ts';

export function Section(props: {
  id: string;
  title: string;
  lead: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section id={props.id} class="card stack" aria-labelledby={`${props.id}-title`}>
      <div class="stack tight">
        <h2 id={`${props.id}-title`}>{props.title}</h2>
        <p class="muted">{props.lead}</p>
      </div>
      {props.children}
    </section>
  );
}

export function Mistake({ children }: { children: ComponentChildren }): VNode {
  return (
    <span class="mistake">
      <Icon name="warning" />
      <span>{children}</span>
    </span>
  );
}

interface TextProps {
  name: string;
  label: string;
  hint?: string;
  mistake?: string | false;
  value: string;
  secret?: boolean;
  inputMode?: 'decimal';
  placeholder?: string;
  onInput: (value: string) => void;
}

export function TextField({ label, hint, mistake, onInput, secret, ...input }: TextProps): VNode {
  const id = useId();
  const kind = secret ? ({ type: 'password' } as const) : ({ type: 'text' } as const);
  return (
    <div class="field">
      <label for={id}>
        <strong>{label}</strong>
      </label>
      <input
        {...input}
        id={id}
        {...kind}
        autocomplete="off"
        spellcheck={false}
        aria-invalid={Boolean(mistake)}
        aria-describedby={`${id}-about`}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <small id={`${id}-about`}>
        {mistake && <Mistake>{mistake}</Mistake>}
        {hint}
      </small>
    </div>
  );
}

interface SelectProps<Value> {
  name: string;
  label: string;
  value: Value;
  options: (readonly [value: Value, words: string])[];
  disabled?: boolean;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  label,
  options,
  onChange,
  ...select
}: SelectProps<Value>): VNode {
  return (
    <label class="field">
      <strong>{label}</strong>
      <select {...select} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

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
