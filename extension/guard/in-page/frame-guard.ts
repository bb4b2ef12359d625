import { HUMAN_CHECKS, LONGEST_PROMPT } from '../../../policy/human-check.ts';
import { listenForGood, restoreListeners } from '../../platform/lasting-listeners.ts';
import { keepFormInTab } from './form-target.ts';
import { inputOf, swappedScanIn, swapsBackground } from './inputs.ts';
import { keepLoadingIfWaiting } from './keep-loading.ts';
import { guardLastRequests, limitRequests } from './last-requests.ts';
import { keepLinkInTab, lookForWorker, staysInTab } from './link-target.ts';
import { JUDGED_EVENT, NEW_TAB_EVENT, ORDER, REPORT, SUBMIT_EVENT, WATCHED_EVENT } from './names.ts';
import type { Orders, Report } from './names.ts';
import { showNotice } from './notice-bar.ts';
import { dropSpeculationRules } from './speculation-rules.ts';

const INPUT =
  'pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu keydown keypress keyup beforeinput wheel touchstart touchend paste drop submit';
const LOOK_AFTER_MS = 200;
/** A check that was passed leaves its widget on the page, with its answer in one of these. */
const ANSWERS =
  '[name="altcha"], [name="g-recaptcha-response"], [name="h-captcha-response"], [name="cf-turnstile-response"]';

const world = globalThis as unknown as Record<string, ((value: never) => unknown) | undefined>;
let orders: Orders = { judged: true, frozen: false };
let onOrders: (() => void) | undefined;
let check = '';
let look: ReturnType<typeof setTimeout> | undefined;

function report(what: Report): void {
  (world[REPORT] as ((text: string) => void) | undefined)?.(JSON.stringify(what));
}

/** On a page with content of its own, a check in a form for comments stands in nobody's way. */
function guardsComments(check: Element): boolean {
  const form = check.closest('form');
  if (!form?.querySelector('textarea:not([name$="-response"])')) return false;
  const lengthOf = ({ innerText }: HTMLElement): number => innerText.replace(/\s/g, '').length;
  return lengthOf(document.body) - lengthOf(form) > LONGEST_PROMPT;
}

function lookForCheck(): void {
  look = undefined;
  const shows = (element: Element): boolean => element.localName === 'script' || element.checkVisibility();
  const found = Object.entries(HUMAN_CHECKS).find(([, { selector }]) =>
    [...document.querySelectorAll(selector)].some((element) => shows(element) && !guardsComments(element)),
  );
  const passed =
    found && [...document.querySelectorAll<HTMLInputElement>(ANSWERS)].some((field) => field.value);
  const name = found && !passed ? found[0] : '';
  if (name !== check) report({ kind: 'check', name: (check = name) });
}

function carriesFile(event: Event): boolean {
  const [target] = event.composedPath();
  if (target instanceof HTMLInputElement && target.type === 'file') {
    // The debugger can put a file into the field without any click.
    if (event.type === 'input' || event.type === 'change') target.value = '';
    return ['click', 'input', 'change', 'drop'].includes(event.type);
  }
  const data =
    event instanceof DragEvent ? event.dataTransfer : event instanceof ClipboardEvent && event.clipboardData;
  return data ? data.files.length > 0 : false;
}

/** Such a click would send a form from a new tab, where it could no longer be stopped. */
function sendsFormToNewTab(event: Event): boolean {
  const [target] = event.composedPath();
  const form =
    target instanceof Element ? target.closest<HTMLInputElement>('button, input')?.form : undefined;
  if (!form || !(event instanceof MouseEvent || event instanceof KeyboardEvent)) return false;
  const sends = event instanceof KeyboardEvent ? event.key === 'Enter' : event.type.endsWith('click');
  return sends && (event.type === 'auxclick' || event.ctrlKey || event.metaKey || event.shiftKey);
}

function onEvent(event: Event): void {
  if (orders.dismissed) return;
  if (event.type === 'submit' && event.target instanceof HTMLFormElement) {
    keepFormInTab(event.target, (event as SubmitEvent).submitter, orders);
  }
  const input = inputOf(event);
  if (input) {
    if (orders.judged) lookForCheck();
    if (!orders.frozen && !check) report({ kind: 'input', input });
  }
  if (!orders.judged) {
    keepLinkInTab(event, orders);
    return;
  }

  const upload = carriesFile(event);
  // A check that needs no human sends its own form when it is done.
  const frozen = orders.frozen || check !== '' ? event.type !== 'submit' || check === '' : false;
  if (upload) report({ kind: 'upload' });
  if (upload || frozen || sendsFormToNewTab(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else keepLinkInTab(event, orders);
}

/** The page's own world asks before it uses a way that the debugger does not see, perhaps in the midst of a rewrite. */
function answerPage(event: Event): void {
  restoreListeners();
  if (orders.dismissed) return;
  const { type, detail } = event as CustomEvent<unknown>;
  if (type === NEW_TAB_EVENT ? staysInTab(String(detail), orders) : type === WATCHED_EVENT || orders.judged)
    event.preventDefault();
}

function beforeSubmit(event: Event): void {
  const [form] = event.composedPath();
  if (form instanceof HTMLFormElement && !orders.dismissed) keepFormInTab(form, null, orders);
}

function greet(): void {
  check = '';
  report({ kind: 'hello' });
  if (!orders.dismissed) dropSpeculationRules(document.scripts);
  lookForCheck();
}

function obey(given: Orders): void {
  orders = given;
  onOrders?.();
  showNotice(given.notice);
  if (given.ended) limitRequests('none');
}

function changed(changes: MutationRecord[]): void {
  if (orders.dismissed) return;
  dropSpeculationRules(document.scripts);
  look ??= setTimeout(lookForCheck, LOOK_AFTER_MS);
  if (orders.judged) for (const url of changes.flatMap(swappedScanIn)) report({ kind: 'swap', url });
  if (changes.some(swapsBackground)) report({ kind: 'input', input: { real: false, distinct: false } });
}

if (!world[ORDER]) {
  world[ORDER] = obey;
  listenForGood(window, [...INPUT.split(' '), 'input', 'change'], onEvent);
  listenForGood(window, [SUBMIT_EVENT], beforeSubmit);
  document.addEventListener('DOMContentLoaded', keepLoadingIfWaiting);
  for (const question of [WATCHED_EVENT, JUDGED_EVENT, NEW_TAB_EVENT])
    performance.addEventListener(question, answerPage);
  lookForWorker();
  onOrders = guardLastRequests(() => orders, report);
  listenForGood(window, ['pageshow'], (event) => (event as PageTransitionEvent).persisted && greet());
  new MutationObserver(changed).observe(document, {
    childList: true,
    subtree: true,
    attributeOldValue: true,
  });
}
greet();
