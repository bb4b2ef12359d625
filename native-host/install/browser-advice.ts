import catalogue from '../../assets/locales/browser-advice.json';
import { step, tell, USE_CLAUDE } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { imagesOpenToBrowser, nothingOpens } from '../../policy/permission.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { CLAUDE_IN_CHROME_PAGE } from '../../protocol/identity.ts';
import { translator } from '../../protocol/language.ts';
import type { Language } from '../../protocol/language.ts';
import type { Requester } from '../admission/requester.ts';
import type { Research } from '../research/research.ts';
import { sitesOf } from '../research/sites.ts';
import { permissionOf } from '../store/permissions.ts';
import { readSetting } from '../store/settings.ts';
import { hasAgentExtension } from './agent-extension.ts';

/** Whether the agent can save scans through the browser, or the first thing that it lacks. */
export type BrowserState = 'other-agent' | 'extension-missing' | 'permission-missing' | 'ready';

export interface BrowserAdvice {
  state: BrowserState;
  /** The archives that the advice speaks of. With `permission-missing`, those that lack it. */
  sites: string[];
  /** In English, as the agent and `doctor` give it. For the human, see `adviceText`. */
  message: string;
  hint: Advice;
}

/** The advice in the human's language. A page may read `browser-advice.json` itself: its keys are the states. */
export function adviceText(
  { state, sites }: Pick<BrowserAdvice, 'state' | 'sites'>,
  language: Language,
): string {
  return translator(catalogue, language)(state, { sites: sites.join(', ') });
}

function advice(state: BrowserState, profiles: SiteProfile[]): BrowserAdvice {
  const sites = [...new Set(profiles.map((profile) => profile.permissionSite))];
  const permits = sites.map((host) => step('allow.archive', { host, way: 'browser' }));
  const hints = {
    'other-agent': tell`To switch, run: ${USE_CLAUDE}`,
    'extension-missing': `Add it to the browser from ${CLAUDE_IN_CHROME_PAGE}`,
    'permission-missing': permits.reduce(
      (said, permit, index) => tell`${said}${index > 0 ? ';' : ''} ${permit}`,
      'The human gives it with:',
    ),
    ready: '',
  };
  const message = adviceText({ state, sites: sites.length > 0 ? sites : ['browser-only archives'] }, 'en');
  return { state, sites, message, hint: hints[state] };
}

/** The advice on saving from these sites. A caller that knows whether Claude in Chrome is there says so. */
export async function browserAdvice(
  requester: Requester,
  profiles: SiteProfile[],
  agentInstalled?: boolean,
): Promise<BrowserAdvice> {
  const { machine } = requester;
  if (readSetting(machine, 'agent.kind') !== 'claude') return advice('other-agent', profiles);
  if (!(agentInstalled ?? (await hasAgentExtension(requester)))) return advice('extension-missing', profiles);
  const lacking = profiles.filter(
    (profile) => !imagesOpenToBrowser(profile, permissionOf(machine, profile.permissionSite)),
  );
  return lacking.length > 0 ? advice('permission-missing', lacking) : advice('ready', profiles);
}

/** Advice is worth giving on a browser-only site that a permission can open and the human has not kept for themselves. */
export function wantsAdvice({ machine }: Requester, profile: SiteProfile): boolean {
  const byHandOnly = permissionOf(machine, profile.permissionSite)?.way === 'manual';
  return profile.browserOnly && !nothingOpens(profile) && !byHandOnly;
}

/** The advice for a whole research, or none where it works with no such archive. */
export async function researchAdvice(
  requester: Requester,
  research: Research,
  agentInstalled?: boolean,
): Promise<BrowserAdvice | undefined> {
  const profiles = sitesOf(requester, research).filter((profile) => wantsAdvice(requester, profile));
  return profiles.length > 0 ? browserAdvice(requester, profiles, agentInstalled) : undefined;
}
