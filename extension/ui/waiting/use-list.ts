import { useEffect, useState } from 'preact/hooks';
import { parseAddress } from '../../../policy/address.ts';
import { failureOf } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { WaitingGroup, WaitingList } from '../../../protocol/waiting-methods.ts';
import { callHost, onNews } from '../base/host.ts';

export function tasksIn(list: WaitingList): number {
  return list.groups.reduce((sum, group) => sum + group.tasks.length, 0);
}

function joined(earlier: WaitingGroup[], later: WaitingGroup[]): WaitingGroup[] {
  const groups = new Map(earlier.map((group) => [group.key, group]));
  for (const group of later)
    groups.set(group.key, { ...group, tasks: [...(groups.get(group.key)?.tasks ?? []), ...group.tasks] });
  return [...groups.values()];
}

/** The host may need several messages for it. */
async function load(wanted: number, search: string, near: string): Promise<WaitingList> {
  let groups: WaitingGroup[] = [];
  for (let skip = 0; ;) {
    const part = await callHost('waiting.list', { skip, limit: wanted - skip, search, near });
    groups = joined(groups, part.groups);
    skip += tasksIn(part);
    if (tasksIn(part) === 0 || skip >= Math.min(wanted, part.matching)) return { ...part, groups };
  }
}

/** The first tasks of the list, kept up to date. The last list stays while the next is on its way, and with it whatever is half typed. */
export function useList(
  wanted: number,
  search: string,
  near: string,
): { list?: WaitingList; failure?: Failure } {
  const [state, setState] = useState<{ list?: WaitingList; failure?: Failure }>({});
  useEffect(() => {
    let current = true;
    let loading = false;
    let stale = false;
    function refresh(): void {
      stale = loading;
      if (loading) return;
      loading = true;
      void load(wanted, search, near)
        .then(
          (list) => current && setState({ list }),
          (error: unknown) => current && setState(({ list }) => ({ list, failure: failureOf(error) })),
        )
        .finally(() => {
          loading = false;
          if (stale && current) refresh();
        });
    }
    refresh();
    const stop = onNews.add((news) => {
      if (news === 'waiting' || news === 'link') refresh();
    });
    return () => {
      current = false;
      stop();
    };
  }, [wanted, search, near]);
  return state;
}

/** The host of the tab that the side panel stands beside. A page that fills a tab has none. */
export function useHostBeside(): string {
  const [host, setHost] = useState('');
  useEffect(() => {
    const look = (): void =>
      void chrome.tabs.query({ active: true, currentWindow: true }).then(([tab]) => {
        const beside = parseAddress(tab?.url ?? '')?.host;
        if (beside !== undefined) setHost(beside);
      });
    const onUpdated = (_: number, change: { url?: string }): void => {
      if (change.url) look();
    };
    look();
    chrome.tabs.onActivated.addListener(look);
    chrome.tabs.onUpdated.addListener(onUpdated);
    return () => {
      chrome.tabs.onActivated.removeListener(look);
      chrome.tabs.onUpdated.removeListener(onUpdated);
    };
  }, []);
  return host;
}
