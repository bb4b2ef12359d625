import { withoutFragment } from '../../policy/address.ts';
import type { BookOrder } from '../../protocol/capture.ts';
import { errorOf } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { browser } from '../platform/browser.ts';
import type { GuardApi } from '../guard/guard-api.ts';
import { maySameBook } from './standing.ts';
import { nameOf } from './tab-record.ts';
import type { TabRecord } from './tab-record.ts';

const OWN_TAB = 'capture.tab';

interface Search extends BookOrder {
  sought: 'image' | 'book';
  cancelled: AbortSignal;
}

function showsBook(tab: TabRecord, { url, book }: BookOrder): boolean {
  const named = tab.stated?.book;
  if (tab.history.isAt(nameOf(url)) && !tab.history.openedBy.has(nameOf(url))) return true;
  if (tab.strayed && !tab.choice.picture?.place) return false;
  const remembered = book === undefined ? undefined : tab.books.get(book);
  if (remembered !== undefined && named !== undefined && maySameBook(remembered, named)) return true;
  return tab.history.openedBy.has(nameOf(url)) && maySameBook(named, tab.history.firstBook);
}

function showsAddress({ history, turnedByUs }: TabRecord, url: string): boolean {
  const name = nameOf(url);
  if (history.isAt(name) || (history.current?.addresses.has(name) && !history.current.left)) return true;
  return turnedByUs !== undefined && history.first?.addresses.has(name) === true;
}

/**
 * Opened anew, this address would show the image that came first. The agent may mean the one that it has
 * paged to, and no position would tell them apart.
 */
function hidesItsPaging({ history, stated, unwatched }: TabRecord, url: string): boolean {
  const name = nameOf(url);
  const { first, current } = history;
  // A number that has stayed while the picture changed counts something else.
  const isTold =
    stated !== undefined &&
    (stated.position !== first?.position || first.picture.key === current?.picture.key);
  return !isTold && history.openedBy.has(name) && (unwatched || history.hasPagedFrom(name));
}

/** The one tab in which saves open their addresses. It is remembered beyond the worker's life. */
async function ownTab(guard: GuardApi): Promise<number | undefined> {
  const { [OWN_TAB]: id } = await browser.storage.session.get(OWN_TAB);
  if (typeof id !== 'number' || guard.ownerOf(id) !== 'agent') return undefined;
  return (await browser.tabs.get(id).catch(() => undefined))?.id;
}

async function open(
  guard: GuardApi,
  tabs: ReadonlyMap<number, TabRecord>,
  { url, cancelled }: Search,
): Promise<TabRecord> {
  let reused = await ownTab(guard);
  const before = reused === undefined ? undefined : tabs.get(reused);
  // Going to a fragment loads no page, and whether the viewer heeds it is unknown. A new tab leaves no doubt.
  const toFragment = before && url.includes('#') && withoutFragment(before.url) === withoutFragment(url);
  // A worker that has been restarted has no record of the tab, and gets one only for a new tab.
  if (reused !== undefined && (toFragment === true || !before)) {
    await guard.close(reused);
    reused = undefined;
  }
  const id = await guard.open(url, reused, cancelled);
  await browser.storage.session.set({ [OWN_TAB]: id });
  const tab = tabs.get(id);
  if (!tab) throw refuse.tabClosed();
  tab.history.alsoOpenedBy(nameOf(url));
  return tab;
}

/** The agent's tab that shows the image or the book. Where none does, it is opened, paced and counted. */
export async function tabFor(
  guard: GuardApi,
  tabs: ReadonlyMap<number, TabRecord>,
  search: Search,
): Promise<TabRecord> {
  const showing = guard
    .agentTabs()
    .flatMap((id) => tabs.get(id) ?? [])
    .filter((tab) => (search.sought === 'book' ? showsBook(tab, search) : showsAddress(tab, search.url)))
    .sort((one, other) => other.usedAt - one.usedAt);
  const isUsable = ({ id, mustReload }: TabRecord): boolean =>
    // A refusal page lies under the archive's own address, and stays after the refusal has been lifted.
    !mustReload && ['pace', 'human-check', undefined].includes(guard.refusalIn(id)?.code);
  const [latest] = showing;
  if (latest && !isUsable(latest) && search.sought === 'image' && hidesItsPaging(latest, search.url))
    throw refuse.pagedUnnumbered();
  const usable = showing.find(isUsable);
  const refusal = usable ? undefined : guard.refusalOfSave(search.url);
  if (refusal) throw errorOf(refusal);
  return usable ?? open(guard, tabs, search);
}
