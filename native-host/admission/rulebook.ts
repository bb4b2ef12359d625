import type { SiteRule } from '../../policy/page-request.ts';
import { closedToBrowser, imagesOpenToBrowser } from '../../policy/permission.ts';
import { standingOf } from '../../policy/standing.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import type { Machine } from '../store/machine.ts';
import { permissionOf } from '../store/permissions.ts';
import { browserSessions } from '../store/sessions.ts';
import { commaList, readSetting } from '../store/settings.ts';
import { recordedScopes } from '../store/tier-notes.ts';
import { knowledgeOf } from './knowledge.ts';
import type { Scene } from './scene.ts';

/** The folder of the research whose agent used the browser last, while its session lasts. */
export function researchAtWork(machine: Machine): string | undefined {
  return browserSessions(machine).flatMap((session) => session.research ?? [])[0];
}

/** A rule for every listed or recorded archive and its image servers. */
function siteRulesOf(scene: Scene): SiteRule[] {
  const knowledge = knowledgeOf(scene);
  const listed = knowledge.list.all().flatMap((entry) => [entry.host, ...(entry.imagesFrom ?? [])]);
  return [...new Set([...listed, ...recordedScopes(scene.machine)])].map((scope) => {
    const standing = standingOf(scope, knowledge);
    const permission = permissionOf(scene.machine, standing.permissionSite);
    return {
      scope,
      closed: closedToBrowser(standing, permission),
      images: imagesOpenToBrowser(standing, permission),
      forbiddenPaths: standing.forbiddenPaths,
    };
  });
}

export function rulebookOf(scene: Scene, gate: string): Rulebook {
  const researchDir = researchAtWork(scene.machine);
  return {
    gate,
    agentIds: commaList(readSetting(scene.machine, 'agent.extensionIds')),
    everySite: researchDir !== undefined,
    sites: siteRulesOf({ ...scene, researchDir }),
  };
}
