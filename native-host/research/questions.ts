import type { Permission } from '../../policy/permission.ts';
import type { PermissionAsk } from '../../protocol/waiting-methods.ts';
import type { Machine } from '../store/machine.ts';
import { askOf, waitOfQuestion } from './permission-asks.ts';
import type { Research } from './research.ts';
import { profileIn } from './sites.ts';
import { addTask, finishTask, getTask } from './tasks.ts';
import type { Task } from './tasks.ts';
import { visitResearches } from './visits.ts';
import { endWait, listWaits, startWait } from './waits.ts';
import type { Wait } from './waits.ts';

const questionFor = (site: string): string => `Decide on a permission for ${site}`;

/** A request that waits from the start, so that the human finds it under "What waits" and can answer it. */
export function addQuestion(research: Research, what: string, books: number[]): Task {
  return research.db.transaction(() => {
    const { id } = addTask(research, what, 'request', books);
    startWait(research, id, waitOfQuestion(research, what, books));
    return getTask(research, id);
  });
}

function asksFor(research: Research, permissionSite: string): Wait[] {
  return listWaits(research).filter((wait) => {
    const ask = askOf(research, wait);
    return ask !== undefined && profileIn(research, ask.host)?.permissionSite === permissionSite;
  });
}

/** Puts a permission to the human, who is not there. An archive has one such request, with the latest wish. */
export function addPermissionQuestion(
  research: Research,
  permissionSite: string,
  ask: PermissionAsk,
): number {
  return research.db.transaction(() => {
    const what = questionFor(permissionSite);
    const task = asksFor(research, permissionSite)[0]?.task ?? addTask(research, what, 'request', []).id;
    startWait(research, task, waitOfQuestion(research, what, [], ask));
    return task;
  });
}

/** The human has decided on a site, which answers the requests for its permission in every research. */
export async function answerPermissionQuestions(
  machine: Machine,
  site: string,
  { way, detail }: Permission,
): Promise<void> {
  const answer = `The human chose the way "${way}" for ${site}${way === 'browser' ? `, up to detail "${detail}"` : ''}.`;
  await visitResearches(machine, (research) => {
    for (const wait of asksFor(research, site)) {
      // The agent's own words may ask for more than this, so it reads the answer.
      if (getTask(research, wait.task).what === questionFor(site)) finishTask(research, wait.task, answer);
      else endWait(research, wait, 'strom', answer);
    }
  });
}
