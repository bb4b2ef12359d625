import { scopesOf } from '../../../policy/address.ts';
import type { Orders } from './names.ts';

/** Whether this page's own site has a service worker. That of another site cannot be seen from here. */
let hasWorker = false;

export function lookForWorker(): void {
  // A page that is not secure has no such member, and a sandboxed one throws.
  Promise.resolve()
    .then(() => navigator.serviceWorker.getRegistrations())
    .then((registrations) => (hasWorker = registrations.length > 0))
    .catch(() => undefined);
}

/** A site's service worker would carry the first page of a new tab past the guard, so that page opens in this one. */
export function staysInTab(address: string, { judged, judgedSites }: Orders): boolean {
  if (!URL.canParse(address, document.baseURI)) return false;
  const url = new URL(address, document.baseURI);
  if (!/^https?:$/.test(url.protocol)) return false;
  if (url.origin === origin && judged) return hasWorker;
  // A search engine's or a forum's redirect names in its query where it leads.
  const scopes = scopesOf(url.hostname);
  return judgedSites?.some((scope) => scopes.includes(scope) || url.search.includes(scope)) ?? true;
}

/** Whether a link or form with this target of its own opens a new tab. */
export function opensNewTab(own: string | null): boolean {
  const target = own ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
  const frames = [...document.querySelectorAll('iframe, frame')];
  return (
    !/^(?:|_self|_top|_parent)$/i.test(target) &&
    frames.every((frame) => frame.getAttribute('name') !== target)
  );
}

export function keepLinkInTab(event: Event, orders: Orders): void {
  if (!(event instanceof MouseEvent) || !/^(?:aux)?click$/.test(event.type) || event.button > 1) return;
  const link = event
    .composedPath()
    .find((each) => each instanceof HTMLAnchorElement || each instanceof HTMLAreaElement);
  if (!link?.href || !staysInTab(link.href, orders)) return;
  if (opensNewTab(link.getAttribute('target'))) link.target = '_top';
  if (event.button === 0 && !event.ctrlKey && !event.metaKey && !event.shiftKey) return;
  event.preventDefault();
  open(link.href, '_top');
}
