import { imagesOpenToBrowser, needsPermission, nothingOpens } from '../../policy/permission.ts';
import type { Standing } from '../../policy/standing.ts';
import { failureOf } from '../../protocol/errors.ts';
import type { WaitingGroup, WaitingList, WaitingTask } from '../../protocol/waiting-methods.ts';
import { hasAgentExtension } from '../install/checks/agent-extension.ts';
import { browserAdvice, wantsAdvice } from '../install/checks/browser-advice.ts';
import type { Scene } from '../admission/scene.ts';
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

interface PlacedTask extends Pick<Placing, 'heading' | 'standing'> {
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
    const { heading, url, standing } = placer.place(wait);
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
    return { heading, standing, task };
  });
}

/** A permission helps where there is none that opens the site, and the agent has the means to use one. */
function permissionCouldHelp(
  { machine }: Scene,
  standing: Standing,
  advice: WaitingGroup['advice'],
): boolean {
  if (nothingOpens(standing) || !needsPermission(standing)) return false;
  const permission = permissionOf(machine, standing.permissionSite);
  if (permission?.way === 'manual' || imagesOpenToBrowser(standing, permission)) return false;
  return standing.browserOnly ? advice?.state === 'permission-missing' : permission === undefined;
}

async function groupOf(
  scene: Scene,
  heading: Heading,
  placed: PlacedTask[],
  agentInstalled: () => Promise<boolean>,
): Promise<WaitingGroup> {
  const openable = placed.flatMap(({ task, standing }) =>
    standing && (task.kind === 'images' || task.kind === 'web') ? [standing] : [],
  );
  const standings = [...new Map(openable.map((standing) => [standing.permissionSite, standing])).values()];
  const advised = standings.filter((standing) => wantsAdvice(scene, standing));
  const given = advised.length > 0 ? await browserAdvice(scene, advised, await agentInstalled()) : undefined;
  const advice = given ? { state: given.state, sites: given.sites } : null;
  const tasks = placed.map(({ task }) => task);
  // Two tasks may lack the same image, which the human saves once.
  const missing = new Map<string | null, Set<string>>();
  for (const task of tasks) {
    const ofBook = missing.get(task.folder) ?? new Set();
    missing.set(task.folder, ofBook);
    for (const number of task.missing) ofBook.add(number);
  }
  const tiers = new Set(standings.map((standing) => standing.tier));
  return {
    key: heading.key,
    name: heading.name,
    url: heading.url,
    tier: (tiers.size === 1 ? standings[0] : heading.standing)?.tier ?? null,
    missing: [...missing.values()].reduce((sum, ofBook) => sum + ofBook.size, 0),
    advice,
    permissionFor: standings
      .filter((standing) => permissionCouldHelp(scene, standing, advice))
      .map(({ host }) => host),
    tasks,
  };
}

/** With their image servers and sister sites. */
function sitesOf({ machine }: Scene, placed: PlacedTask[]): string[] {
  const standings = [
    ...new Set(placed.flatMap(({ standing, heading }) => [standing ?? [], heading.standing ?? []].flat())),
  ];
  const institutions = new Set(standings.map(institutionOf));
  const sisters = archiveListOf(machine)
    .all()
    .filter((entry) => institutions.has(entry.archive));
  return [
    ...new Set([
      ...standings.flatMap(({ host, site }) => [host, site]),
      ...sisters.flatMap((entry) => [entry.host, ...(entry.imagesFrom ?? [])]),
    ]),
  ];
}

/** Everything that waits, by archive: in one research, or else in all that this computer knows. */
export async function whatWaits(scene: Scene, only?: Research): Promise<WaitingList> {
  const { results, problems } = only
    ? { results: [waitingIn(only)], problems: [] }
    : await visitResearches(scene.machine, waitingIn);
  const byHeading = new Map<string, { heading: Heading; placed: PlacedTask[] }>();
  for (const each of results.flat()) {
    const group = byHeading.get(each.heading.key) ?? { heading: each.heading, placed: [] };
    byHeading.set(each.heading.key, group);
    group.placed.push(each);
  }

  let installed: Promise<boolean> | undefined;
  const groups = await Promise.all(
    [...byHeading.values()].map(({ heading, placed }) =>
      groupOf(scene, heading, placed, () => (installed ??= hasAgentExtension(scene))),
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
    sites: sitesOf(scene, results.flat()),
    unreadable: problems.map(({ dir, error }) => ({ dir, ...failureOf(error) })),
  };
}
