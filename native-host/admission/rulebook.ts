import type { SiteRule } from '../../policy/page-request.ts';
import { closedToBrowser, imagesOpenToBrowser } from '../../policy/permission.ts';
import { profileOf } from '../../policy/site-profile.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import type { Machine } from '../store/machine.ts';
import { permissionFor } from '../store/permissions.ts';
import { browserSessions } from '../store/sessions.ts';
import { commaList, readSetting } from '../store/settings.ts';
import { recordedScopes } from '../store/research-records.ts';
import { isStopped } from '../store/stop.ts';
import { knowledgeOf } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** The folder of the research whose agent used the browser last, while its session lasts. */
export function researchAtWork(machine: Machine): string | undefined {
  return browserSessions(machine).flatMap((session) => session.research ?? [])[0];
}

/** A rule for every listed or recorded archive and its image servers. */
function siteRulesOf(requester: Requester): SiteRule[] {
  const knowledge = knowledgeOf(requester);
  const listed = knowledge.list.all().flatMap((entry) => [entry.host, ...(entry.imagesFrom ?? [])]);
  return [...new Set([...listed, ...recordedScopes(requester.machine)])].map((scope) => {
    const profile = profileOf(scope, knowledge);
    const permission = permissionFor(requester.machine, profile);
    return {
      scope,
      closed: closedToBrowser(profile, permission),
      images: imagesOpenToBrowser(profile, permission),
      forbiddenPaths: profile.forbiddenPaths,
    };
  });
}

export function rulebookOf(requester: Requester, gate: string): Rulebook {
  const researchDir = researchAtWork(requester.machine);
  return {
    gate,
    agentIds: commaList(readSetting(requester.machine, 'agent.extensionIds')),
    everySite: researchDir !== undefined,
    stopped: isStopped(requester.machine.home),
    sites: siteRulesOf({ ...requester, researchDir }),
  };
}
