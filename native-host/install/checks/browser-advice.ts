import catalogue from '../../../assets/locales/browser-advice.json';
import { parseAddress } from '../../../policy/address.ts';
import { imagesOpenToBrowser, nothingOpens } from '../../../policy/permission.ts';
import type { Standing } from '../../../policy/standing.ts';
import { CLAUDE_IN_CHROME_PAGE } from '../../../protocol/identity.ts';
import { translator } from '../../../protocol/language.ts';
import type { Language } from '../../../protocol/language.ts';
import { standingAt } from '../../admission/knowledge.ts';
import type { Scene } from '../../admission/scene.ts';
import { listArchives } from '../../research/archives.ts';
import { listBooks } from '../../research/books.ts';
import type { Research } from '../../research/research.ts';
import { permissionOf } from '../../store/permissions.ts';
import { readSetting } from '../../store/settings.ts';
import { hasAgentExtension } from './agent-extension.ts';

/** Whether the agent can save scans through the browser, or the first thing that it lacks. */
export type BrowserState = 'other-agent' | 'extension-missing' | 'permission-missing' | 'ready';

export interface BrowserAdvice {
  state: BrowserState;
  /** The archives that the advice speaks of. With `permission-missing`, those that lack it. */
  sites: string[];
  /** In English, as the agent and `doctor` give it. For the human, see `adviceText`. */
  message: string;
  hint: string;
}

/** The advice in the human's language. A page may read `browser-advice.json` itself: its keys are the states. */
export function adviceText(
  { state, sites }: Pick<BrowserAdvice, 'state' | 'sites'>,
  language: Language,
): string {
  return translator(catalogue, language)(state, { sites: sites.join(', ') });
}

function advice(state: BrowserState, standings: Standing[]): BrowserAdvice {
  const sites = [...new Set(standings.map((standing) => standing.permissionSite))];
  const hints = {
    'other-agent': 'To switch, run: strom agents use claude',
    'extension-missing': `Add it to the browser from ${CLAUDE_IN_CHROME_PAGE}`,
    'permission-missing': `The human gives it with: ${sites.map((site) => `strom allow archive ${site} --way browser`).join('; ')}`,
    ready: '',
  };
  const message = adviceText({ state, sites: sites.length > 0 ? sites : ['browser-only archives'] }, 'en');
  return { state, sites, message, hint: hints[state] };
}

/** The advice on saving from these sites. A caller that knows whether Claude in Chrome is there says so. */
export async function browserAdvice(
  scene: Scene,
  standings: Standing[],
  agentInstalled?: boolean,
): Promise<BrowserAdvice> {
  const { machine } = scene;
  if (readSetting(machine, 'agent.kind') !== 'claude') return advice('other-agent', standings);
  if (!(agentInstalled ?? (await hasAgentExtension(scene)))) return advice('extension-missing', standings);
  const lacking = standings.filter(
    (standing) => !imagesOpenToBrowser(standing, permissionOf(machine, standing.permissionSite)),
  );
  return lacking.length > 0 ? advice('permission-missing', lacking) : advice('ready', standings);
}

/** The sites of the research's archives and books. */
export function sitesOf(scene: Scene, research: Research): Standing[] {
  const urls = [...listArchives(research), ...listBooks(research)].flatMap(({ url }) => url ?? []);
  const addresses = new Map(urls.flatMap((url) => parseAddress(url) ?? []).map((each) => [each.host, each]));
  return [...addresses.values()].map((address) => standingAt(scene, address));
}

/** Advice is worth giving on a browser-only site that a permission can open and the human has not kept for themselves. */
export function wantsAdvice({ machine }: Scene, standing: Standing): boolean {
  const keptByHand = permissionOf(machine, standing.permissionSite)?.way === 'manual';
  return standing.browserOnly && !nothingOpens(standing) && !keptByHand;
}

/** The advice for a whole research, or none where it works with no such archive. */
export async function researchAdvice(
  scene: Scene,
  research: Research,
  agentInstalled?: boolean,
): Promise<BrowserAdvice | undefined> {
  const standings = sitesOf(scene, research).filter((standing) => wantsAdvice(scene, standing));
  return standings.length > 0 ? browserAdvice(scene, standings, agentInstalled) : undefined;
}
