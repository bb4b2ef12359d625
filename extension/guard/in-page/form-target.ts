import { opensNewTab, staysInTab } from './link-target.ts';
import type { Orders } from './names.ts';

/**
 * A form that is posted into a new tab leaves before that tab's owner is known, and holding it would
 * lose the data of the human's forms. So in the agent's tabs such a form is posted in its own tab.
 */
export function keepFormInTab(form: HTMLFormElement, submitter: Element | null, orders: Orders): void {
  // A field named "method" or "target" hides the form's property of that name.
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  if (!opensNewTab(setting('target'))) return;

  const action = setting('action') ?? '';
  const elsewhere =
    !URL.canParse(action, document.baseURI) || new URL(action, document.baseURI).origin !== origin;
  const isPost = setting('method')?.toLowerCase() === 'post';
  if (!(isPost ? orders.judged || elsewhere : staysInTab(action, orders))) return;
  submitter?.removeAttribute('formtarget');
  Element.prototype.setAttribute.call(form, 'target', '_self');
}
