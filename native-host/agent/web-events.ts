import { STOPPED } from '../../policy/stop.ts';
import type { Environment } from '../platform/environment.ts';
import { homeOf } from '../platform/home.ts';
import { lastKnown } from '../store/best-copy.ts';
import type { Machine } from '../store/machine.ts';
import { browserSessions, endSession, noteApproved } from '../store/sessions.ts';
import { commaList, readSetting } from '../store/settings.ts';
import { isStopped } from '../store/stop.ts';
import { agentCall, openMachine } from './agent-call.ts';
import { closedBy, refuse } from './answer.ts';
import type { Answer } from './answer.ts';
import { afterBrowserTool } from './browser-results.ts';
import { browserToolOf } from './browser-tools.ts';
import { beforeBrowserTool } from './browser-use.ts';
import type { AgentEvent } from './event.ts';
import { tellHosts } from '../net/tell-hosts.ts';
import { afterFetch, beforeFetch, beforeSearch } from './web-tools.ts';

export async function sessionEnded(machine: Machine, session: string): Promise<void> {
  // Another session may still be using the browser.
  if (endSession(machine, session) && browserSessions(machine).length === 0)
    await tellHosts(machine, 'agent.ended');
}

/** Without the store, only the last copy of the rules knows the further tools that are a browser's. */
export async function respondWithStore(event: AgentEvent): Promise<Answer | undefined> {
  let machine: Machine;
  try {
    machine = openMachine();
  } catch (error) {
    const prefixes = (): string[] => commaList(lastKnown(homeOf(process.env)).browserTools);
    if (event.name === 'PreToolUse' && browserToolOf(event.tool, prefixes)) return refuse(closedBy(error));
    throw error;
  }
  return respondToWebEvent(event, machine);
}

export async function respondToWebEvent(
  event: AgentEvent,
  machine: Machine,
  env: Environment = process.env,
): Promise<Answer | undefined> {
  const { name, tool, session, toolUse } = event;
  if (name === 'SessionEnd') {
    if (session) await sessionEnded(machine, session);
    return undefined;
  }

  const browserTool = browserToolOf(tool, () => commaList(readSetting(machine, 'agent.browserTools')));
  if (!browserTool && tool.startsWith('mcp__')) return undefined;
  if (name === 'PreToolUse') {
    try {
      const call = agentCall(machine, event, env);
      // Outside a research, a fetch or a search is the agent's other work unless it concerns an archive.
      if ((browserTool ?? call.requester.researchDir) && isStopped(machine.home)) return refuse(STOPPED);
      if (browserTool) return await beforeBrowserTool(call, browserTool);
      return tool === 'WebFetch' ? await beforeFetch(call) : beforeSearch(call);
    } catch (error) {
      // Only here is it known that a tool which the setting names is a browser's.
      return refuse(closedBy(error));
    }
  }

  const call = agentCall(machine, event, env);
  if (toolUse) noteApproved(machine, call.requester.session, toolUse);
  if (browserTool) return afterBrowserTool(call, browserTool);
  return tool === 'WebFetch' ? afterFetch(call) : undefined;
}
