import { after, before, CHROME, runHook } from './hook-events.ts';

/**
 * Calls the stand-in's tools as Claude Code does: the built hook speaks before and after each, and a tool
 * that it refuses does not run. Gives the text that the model reads.
 */
export function toolsOf({ agent, computer }, { hook = true, cwd = undefined } = {}) {
  return async (name, input = {}) => {
    if (!hook) return agent.tool(name, input);
    const event = before(CHROME + name, input);
    const { decision, words } = await runHook(computer, event, { cwd });
    if (decision !== 'pass') return words;
    const text = await agent.tool(name, input);
    await runHook(computer, after(event, [{ type: 'text', text }]), { cwd });
    return text;
  };
}

export const tabIdIn = (text) => Number(/Executed on tabId: (\d+)/.exec(text)[1]);
