import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { failureOf } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { WaitingGroup, WaitingList } from '../../../protocol/waiting-methods.ts';
import { browser } from '../../platform/browser.ts';
import { callHost, onNews } from '../base/host.ts';
import { hostOf, isAmong } from './sites.ts';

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

/** The last of these sites that the tab beside the panel has shown. */
function useHostBeside(sites: readonly string[]): string {
  const [host, setHost] = useState('');
  useEffect(() => {
    const look = (): void =>
      void browser.tabs.query({ active: true, currentWindow: true }).then(([tab]) => {
        if (tab?.url && isAmong(sites, tab.url)) setHost(hostOf(tab.url) ?? '');
      });
    const onUpdated = (_: number, change: { url?: string }): void => {
      if (change.url) look();
    };
    look();
    browser.tabs.onActivated.addListener(look);
    browser.tabs.onUpdated.addListener(onUpdated);
    return () => {
      browser.tabs.onActivated.removeListener(look);
      browser.tabs.onUpdated.removeListener(onUpdated);
    };
  }, [sites.join()]);
  return host;
}

/** The first tasks of the list, kept up to date. The last list stays while the next is on its way, and with it whatever is half typed. */
export function useList(wanted: number, search: string): { list?: WaitingList; failure?: Failure } {
  const [state, setState] = useState<{ list?: WaitingList; failure?: Failure }>({});
  const near = useHostBeside(state.list?.sites ?? []);
  // A plain effect would ask only after the empty page has been painted.
  useLayoutEffect(() => {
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
