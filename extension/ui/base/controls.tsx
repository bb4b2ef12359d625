import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/pages.json';
import { Icon } from './icon.tsx';
import { textsOf } from './language.ts';

const t = textsOf(catalogue);

/** Opens in a new tab. Anything but a web address stays plain text, for an agent may have written it. */
export function ExternalLink(props: { href: string; class?: string; children: ComponentChildren }): VNode {
  if (!/^https?:\/\//i.test(props.href)) return <span>{props.children}</span>;
  return (
    <a class={props.class} href={props.href} target="_blank" rel="noreferrer">
      {props.children}
      <Icon name="external" />
      <span class="unseen">{t('newTab')}</span>
    </a>
  );
}

/** A command or a path, with a button that copies it. */
export function Copyable({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState<string>();
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="copyable">
      <code>{text}</code>
      <button type="button" class="quiet small" onClick={copy} onBlur={() => setCopied(undefined)}>
        <Icon name={copied === text ? 'check' : 'copy'} />
        <span aria-live="polite">{t(copied === text ? 'copied' : 'copy')}</span>
      </button>
    </div>
  );
}

interface ChoiceProps {
  type: 'radio' | 'checkbox' | 'switch';
  name?: string;
  value?: string;
  label: string;
  hint?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

/** Inside a `fieldset.choices` each one is drawn as a card. */
export function Choice({ type, label, hint, onChange, ...input }: ChoiceProps): VNode {
  const id = useId();
  const shared = {
    ...input,
    'aria-labelledby': `${id}-label`,
    'aria-describedby': hint && `${id}-hint`,
    onChange: (event: { currentTarget: HTMLInputElement }) => onChange(event.currentTarget.checked),
  };
  return (
    <label class="choice">
      {type === 'radio' ? (
        <input type="radio" {...shared} />
      ) : (
        <input type="checkbox" role={type === 'switch' ? 'switch' : undefined} {...shared} />
      )}
      <span>
        <strong id={`${id}-label`}>{label}</strong>
        {hint && <small id={`${id}-hint`}>{hint}</small>}
      </span>
    </label>
  );
}

/** A label above one input, select or textarea. */
export function Field(props: { label: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <strong>{props.label}</strong>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
    </label>
  );
}

interface ConfirmProps {
  title: string;
  /** The words on the button that goes ahead. */
  action: string;
  onAnswer: (agreed: boolean) => void;
  children: ComponentChildren;
}

/** A modal question, open for as long as it is rendered. Escape is a no. */
export function Confirm({ title, action, onAnswer, children }: ConfirmProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => onAnswer(dialog.current?.returnValue === 'yes')}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close('no')}>
            {t('cancel')}
          </button>
          <button type="button" class="primary" onClick={() => dialog.current?.close('yes')}>
            {action}
          </button>
        </div>
      </div>
    </dialog>
  );
}
