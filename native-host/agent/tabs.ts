import type { Advice } from '../../policy/advice.ts';
import type { Failure } from '../../protocol/errors.ts';
import { isRecord, leavesOf, textOf } from '../platform/json.ts';
import { noteBrowserUse, rememberTab, tabAddress } from '../store/sessions.ts';
import type { AgentCall } from './agent-call.ts';
import type { BrowserTool } from './browser-tools.ts';
import { tellHosts } from '../net/tell-hosts.ts';

/** Stands for the tab that the session used last, which a call without a tab's id acts on. */
const LAST_USED = 'last';

export interface Tab {
  id: string | undefined;
  /** What it shows, as far as that is known. */
  url: string | undefined;
  /** The extension's objection to the agent's acting there. */
  refusal: Failure | undefined;
  /** Our extension watches this browser, and judges each navigation by itself. */
  watched: boolean;
  /** The browser's host hangs, so nothing is known of the tab and the guard has not heard of the call. */
  unheard?: boolean;
}

export function tabIdsIn(input: unknown): string[] {
  return [
    ...new Set(leavesOf(input).flatMap(([key, text]) => (/^tab_?id$/i.test(key) ? [text.trim()] : []))),
  ];
}

/** Chrome's tabs go by their bare number, under which the host looks them up too. */
function keyOf({ browser }: BrowserTool, id = LAST_USED): string {
  return browser === 'chrome' ? id : `${browser} ${id}`;
}

export function knownAddress(
  { requester }: AgentCall,
  tool: BrowserTool,
  id: string | undefined,
): string | undefined {
  return tabAddress(requester.machine, requester.session, keyOf(tool, id)) || undefined;
}

export function noteAddress(
  { requester }: AgentCall,
  tool: BrowserTool,
  id: string | undefined,
  url: string,
): void {
  rememberTab(requester.machine, requester.session, keyOf(tool, id), url);
}

/** Notes what a tab shows, and that it is the one in use. */
export function noteInUse(call: AgentCall, tool: BrowserTool, id: string | undefined, url: string): void {
  for (const each of new Set([id, undefined])) noteAddress(call, tool, each, url);
}

function failureFrom(value: unknown): Failure | undefined {
  if (!isRecord(value)) return undefined;
  return {
    code: textOf(value.code) ?? 'refused',
    message: textOf(value.message) ?? '',
    // The host has checked it against the schema.
    hint: (value.hint ?? '') as Advice,
  };
}

/** Tells the extension that the agent is about to act in a tab, and learns what the tab really shows. */
export async function claimTab(call: AgentCall, tool: BrowserTool, id: string | undefined): Promise<Tab> {
  const { machine, session, researchDir } = call.requester;
  const known = knownAddress(call, tool, id);
  if (tool.browser !== 'chrome') return { id, url: known, refusal: undefined, watched: false };

  machine.db.transaction(() => {
    noteBrowserUse(machine, session, researchDir);
    noteInUse(call, tool, id, known ?? '');
  });
  const tabId = /^\d{1,15}$/.test(id ?? '') ? Number(id) : undefined;
  const { results, silent } = await tellHosts(machine, 'agent.acts', {
    tabId,
    ...(tool.kind === 'closes' && { closes: true }),
  });
  const shown = results.map((result) => textOf(result.url)).find(Boolean);
  if (shown !== undefined && shown !== known) noteInUse(call, tool, id, shown);
  const refusal = results.map((result) => failureFrom(result.refusal)).find(Boolean);
  return {
    id,
    url: shown ?? known,
    refusal,
    watched: results.length > 0,
    unheard: silent && results.length === 0,
  };
}
