/**
 * A form that is posted into a new tab leaves before that tab's owner is known, and holding it would
 * lose the data of the human's forms. So in the agent's tabs such a form is posted in its own tab.
 */
export function keepFormInTab(form: HTMLFormElement, submitter: Element | null, pageJudged: boolean): void {
  // A field named "method" or "target" hides the form's property of that name.
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  const target = setting('target') ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
  const isFrame = [...document.querySelectorAll('iframe, frame')].some(
    (frame) => frame.getAttribute('name') === target,
  );
  if (setting('method')?.toLowerCase() !== 'post' || isFrame || /^(?:|_self|_top|_parent)$/i.test(target))
    return;

  const action = setting('action') ?? '';
  const elsewhere =
    !URL.canParse(action, document.baseURI) || new URL(action, document.baseURI).origin !== origin;
  if (!pageJudged && !elsewhere) return;
  submitter?.removeAttribute('formtarget');
  Element.prototype.setAttribute.call(form, 'target', '_self');
}
