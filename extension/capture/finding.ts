import { withoutFragment } from '../../policy/address.ts';
import type { BookOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { GuardApi } from '../guard/guard-api.ts';
import { nameOf } from './watched-tab.ts';
import type { WatchedTab } from './watched-tab.ts';

const OWN_TAB = 'capture.tab';

interface Search extends BookOrder {
  sought: 'image' | 'book';
  cancelled: AbortSignal;
}

function showsBook(tab: WatchedTab, { url, book }: BookOrder): boolean {
  const named = tab.stated?.place.book;
  if (book !== undefined && named !== undefined && tab.books.get(book) === named) return true;
  return tab.witness.entrance.has(nameOf(url)) && (named === undefined || named === tab.witness.firstBook);
}

function showsAddress({ witness, turnedByUs }: WatchedTab, url: string): boolean {
  const name = nameOf(url);
  if (witness.isAt(name) || (witness.current?.addresses.has(name) && !witness.current.left)) return true;
  return turnedByUs !== undefined && witness.first?.addresses.has(name) === true;
}

/** The one tab in which saves open their addresses. It is remembered beyond the worker's life. */
async function ownTab(guard: GuardApi): Promise<number | undefined> {
  const { [OWN_TAB]: id } = await chrome.storage.session.get(OWN_TAB);
  if (typeof id !== 'number' || guard.ownerOf(id) !== 'agent') return undefined;
  return (await chrome.tabs.get(id).catch(() => undefined))?.id;
}

async function open(
  guard: GuardApi,
  tabs: ReadonlyMap<number, WatchedTab>,
  { url, cancelled }: Search,
): Promise<WatchedTab> {
  let reused = await ownTab(guard);
  const before = reused === undefined ? undefined : tabs.get(reused);
  // Going to a fragment loads no page, and whether the viewer heeds it is unknown. A new tab leaves no doubt.
  const toFragment = before && url.includes('#') && withoutFragment(before.url) === withoutFragment(url);
  // A worker that has been restarted has no record of the tab, and gets one only for a new tab.
  if (reused !== undefined && (toFragment === true || !before)) {
    await chrome.tabs.remove(reused);
    reused = undefined;
  }
  const id = await guard.open(url, reused, cancelled);
  await chrome.storage.session.set({ [OWN_TAB]: id });
  const tab = tabs.get(id);
  if (!tab) throw refuse.tabClosed();
  tab.witness.alsoEnteredBy(nameOf(url));
  return tab;
}

/** The agent's tab that shows the image or the book. Where none does, it is opened, paced and counted. */
export async function tabFor(
  guard: GuardApi,
  tabs: ReadonlyMap<number, WatchedTab>,
  search: Search,
): Promise<WatchedTab> {
  const usable = guard.agentTabs().flatMap((id) => tabs.get(id) ?? []);
  const showing = usable.filter(
    (tab) =>
      !tab.spent &&
      // A refusal page lies under the archive's own address, and stays after the refusal has been lifted.
      ['pace', 'human-check', undefined].includes(guard.refusalIn(tab.id)?.code) &&
      (search.sought === 'book' ? showsBook(tab, search) : showsAddress(tab, search.url)),
  );
  const active = new Set((await chrome.tabs.query({ active: true })).map(({ id }) => id));
  return showing.findLast(({ id }) => active.has(id)) ?? showing.at(-1) ?? open(guard, tabs, search);
}
