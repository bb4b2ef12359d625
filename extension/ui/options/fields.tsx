import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Icon } from '../base/icon.tsx';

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

/** A list with one item a line. */
export function LinesField({
  label,
  hint,
  mistake,
  onInput,
  ...area
}: Omit<TextProps, 'secret' | 'inputMode'>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>
        <strong>{label}</strong>
      </label>
      <textarea
        {...area}
        id={id}
        rows={3}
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
