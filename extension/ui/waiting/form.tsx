import type { ComponentChildren, Ref, VNode } from 'preact';

interface FormProps {
  class: string;
  'aria-labelledby'?: string;
  formRef?: Ref<HTMLFormElement>;
  onSend: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** Enter sends it as its button does, and the page stays. */
export function Form({ formRef, onSend, ...rest }: FormProps): VNode {
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    onSend();
  };
  return <form {...rest} ref={formRef} onSubmit={onSubmit} />;
}
