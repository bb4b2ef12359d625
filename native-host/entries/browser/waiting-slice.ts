import { parseAddress } from '../../../policy/address.ts';
import { matcherFor } from '../../../policy/typed-text.ts';
import type { Params } from '../../../protocol/rpc.ts';
import type {
  WAITING_METHODS,
  WaitingGroup,
  WaitingList,
  WaitingTask,
} from '../../../protocol/waiting-methods.ts';
import { siteAt } from '../../admission/knowledge.ts';
import type { Machine } from '../../store/machine.ts';

/** A host may send the browser 1 MB at most. */
const MOST_BYTES = 700_000;
const MOST_FOR_UNCONFIRMED = 200_000;

function wordsOf(group: WaitingGroup, task: WaitingTask): string {
  const { book } = task;
  return [
    group.name,
    task.researchName,
    task.task,
    task.what,
    task.on,
    book?.id,
    book?.title,
    book?.facts,
  ].join(' ');
}

function nearFirst(machine: Machine, groups: WaitingGroup[], near: string): WaitingGroup[] {
  if (near === '') return groups;
  const site = siteAt(machine, near);
  const isNear = new Set(
    groups.filter((group) => {
      const urls = new Set([group.url, ...group.tasks.map((task) => task.url)]);
      const hosts = new Set([...urls].flatMap((url) => parseAddress(url ?? '')?.host ?? []));
      return [...hosts].some((host) => siteAt(machine, host) === site);
    }),
  );
  return [...isNear, ...groups.filter((group) => !isNear.has(group))];
}

/** The part of the list that a page asks for. */
export function sliceOf(
  machine: Machine,
  list: WaitingList,
  { skip, limit, search, near }: Params<typeof WAITING_METHODS, 'waiting.list'>,
): WaitingList {
  const matches = matcherFor(search);
  const matching = nearFirst(machine, list.groups, near).flatMap((group) =>
    group.tasks.filter((task) => matches(wordsOf(group, task))).map((task) => ({ group, task })),
  );
  const groups = new Map<string, WaitingGroup>();
  // The other books follow as these are settled.
  let room = MOST_FOR_UNCONFIRMED;
  const unconfirmed = list.unconfirmed.filter(
    (book) => (room -= Buffer.byteLength(JSON.stringify(book))) >= 0,
  );
  let bytes = Buffer.byteLength(JSON.stringify([list.sites, list.unreadable, unconfirmed]));
  for (const { group, task } of matching.slice(skip, skip + limit)) {
    const part = groups.get(group.key) ?? { ...group, tasks: [] };
    bytes += Buffer.byteLength(JSON.stringify(groups.has(group.key) ? task : [part, task]));
    if (bytes > MOST_BYTES && groups.size > 0) break;
    part.tasks.push(task);
    groups.set(group.key, part);
  }
  return { ...list, unconfirmed, groups: [...groups.values()], matching: matching.length };
}
