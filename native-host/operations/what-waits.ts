import { imagesOpenToBrowser, needsPermission, nothingOpens } from '../../policy/permission.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { failureOf } from '../../protocol/errors.ts';
import type { WaitingGroup, WaitingList, WaitingTask } from '../../protocol/waiting-methods.ts';
import { hasAgentExtension } from '../install/agent-extension.ts';
import { browserAdvice, wantsAdvice } from '../install/browser-advice.ts';
import type { Requester } from '../admission/requester.ts';
import { archiveListOf } from '../store/archive-list.ts';
import { permissionOf } from '../store/permissions.ts';
import { endsWithCheck } from '../research/human-checks.ts';
import { formatId } from '../research/ids.ts';
import { askOf } from '../research/permission-asks.ts';
import { visitResearches } from '../research/visits.ts';
import type { Research } from '../research/research.ts';
import { heldNumbersOnce } from '../research/task-view.ts';
import { listTasks } from '../research/tasks.ts';
import { institutionOf, WaitPlacer } from '../research/wait-groups.ts';
import type { Heading, Placing } from '../research/wait-groups.ts';
import { inboxFolders, listWaits, progressOf } from '../research/waits.ts';

const PROBLEMS_SHOWN = 20;

interface PlacedTask extends Pick<Placing, 'heading' | 'profile'> {
  task: WaitingTask;
}

export function waitingIn(research: Research): PlacedTask[] {
  const waits = listWaits(research);
  if (waits.length === 0) return [];
  const placer = new WaitPlacer(research);
  const heldIn = heldNumbersOnce(research);
  const whats = new Map(listTasks(research).map((task) => [task.id, task.what]));
  const researchName = research.name;
  const folders = new Map(inboxFolders(research).map(({ folder }) => [folder, research.path(folder)]));

  return waits.map((wait) => {
    const { heading, url, profile } = placer.place(wait);
    const book = placer.books.get(wait.book ?? 0);
    const task = {
      research: research.dir,
      researchName,
      task: formatId('T', wait.task),
      wait: wait.id,
      what: whats.get(wait.task) ?? '',
      kind: wait.kind,
      on: wait.about,
      asks: askOf(research, wait) ?? null,
      endsWithCheck: endsWithCheck(research, wait),
      url,
      since: wait.since,
      book: book
        ? {
            id: formatId('B', book.id),
            title: book.title,
            facts: [book.callNumber, book.place, book.years].filter((fact) => fact !== null),
            url: book.url,
            offset: book.offset,
          }
        : null,
      numbered: wait.numbers.length > 0,
      ...progressOf(wait, heldIn(wait.book)),
      folder: folders.get(wait.folder ?? '') ?? null,
      problems: wait.problems.slice(0, PROBLEMS_SHOWN),
      moreProblems: Math.max(0, wait.problems.length - PROBLEMS_SHOWN),
      heldBack: wait.heldBack,
    };
    return { heading, profile, task };
  });
}

/** A permission helps where there is none that opens the site, and the agent has the means to use one. */
function permissionCouldHelp(
  { machine }: Requester,
  profile: SiteProfile,
  advice: WaitingGroup['advice'],
): boolean {
  if (nothingOpens(profile) || !needsPermission(profile)) return false;
  const permission = permissionOf(machine, profile.permissionSite);
  if (permission?.way === 'manual' || imagesOpenToBrowser(profile, permission)) return false;
  return profile.browserOnly ? advice?.state === 'permission-missing' : permission === undefined;
}

async function groupOf(
  requester: Requester,
  heading: Heading,
  placed: PlacedTask[],
  agentInstalled: () => Promise<boolean>,
): Promise<WaitingGroup> {
  const openable = placed.flatMap(({ task, profile }) =>
    profile && (task.kind === 'images' || task.kind === 'web') ? [profile] : [],
  );
  const profiles = [...new Map(openable.map((profile) => [profile.permissionSite, profile])).values()];
  const advised = profiles.filter((profile) => wantsAdvice(requester, profile));
  const given =
    advised.length > 0 ? await browserAdvice(requester, advised, await agentInstalled()) : undefined;
  const advice = given ? { state: given.state, sites: given.sites } : null;
  const tasks = placed.map(({ task }) => task);
  // Two tasks may lack the same image, which the human saves once.
  const missing = new Map<string | null, Set<string>>();
  for (const task of tasks) {
    const ofBook = missing.get(task.folder) ?? new Set();
    missing.set(task.folder, ofBook);
    for (const number of task.missing) ofBook.add(number);
  }
  const tiers = new Set(profiles.map((profile) => profile.tier));
  return {
    key: heading.key,
    name: heading.name,
    url: heading.url,
    tier: (tiers.size === 1 ? profiles[0] : heading.profile)?.tier ?? null,
    missing: [...missing.values()].reduce((sum, ofBook) => sum + ofBook.size, 0),
    advice,
    permissionFor: profiles
      .filter((profile) => permissionCouldHelp(requester, profile, advice))
      .map(({ host }) => host),
    tasks,
  };
}

/** With their image servers and sister sites. */
function sitesOf({ machine }: Requester, placed: PlacedTask[]): string[] {
  const profiles = [
    ...new Set(placed.flatMap(({ profile, heading }) => [profile ?? [], heading.profile ?? []].flat())),
  ];
  const institutions = new Set(profiles.map(institutionOf));
  const sisters = archiveListOf(machine)
    .all()
    .filter((entry) => institutions.has(entry.archive));
  return [
    ...new Set([
      ...profiles.flatMap(({ host, site }) => [host, site]),
      ...sisters.flatMap((entry) => [entry.host, ...(entry.imagesFrom ?? [])]),
    ]),
  ];
}

/** Everything that waits, by archive: in one research, or else in all that this computer knows. */
export async function whatWaits(requester: Requester, only?: Research): Promise<WaitingList> {
  const { results, problems } = only
    ? { results: [waitingIn(only)], problems: [] }
    : await visitResearches(requester.machine, waitingIn);
  const byHeading = new Map<string, { heading: Heading; placed: PlacedTask[] }>();
  for (const each of results.flat()) {
    const group = byHeading.get(each.heading.key) ?? { heading: each.heading, placed: [] };
    byHeading.set(each.heading.key, group);
    group.placed.push(each);
  }

  let installed: Promise<boolean> | undefined;
  const groups = await Promise.all(
    [...byHeading.values()].map(({ heading, placed }) =>
      groupOf(requester, heading, placed, () => (installed ??= hasAgentExtension(requester))),
    ),
  );
  groups.sort(({ name: one }, { name: other }) =>
    one === null ? 1 : other === null ? -1 : one.localeCompare(other),
  );
  const total = results.flat().length;
  return {
    groups,
    total,
    matching: total,
    researches: results.filter((tasks) => tasks.length > 0).length,
    sites: sitesOf(requester, results.flat()),
    unreadable: problems.map(({ dir, error }) => ({ dir, ...failureOf(error) })),
  };
}
