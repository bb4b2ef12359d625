import { readFileSync } from 'node:fs';

export const CHROME = 'mcp__claude-in-chrome__';

/** An event as Claude Code 2.1.358 sent it, with some fields changed. */
export function recorded(name, changes = {}) {
  const file = new URL(`../fixtures/hook-payloads/${name}.json`, import.meta.url);
  return { ...JSON.parse(readFileSync(file, 'utf8')), session_id: 'one', ...changes };
}

let uses = 0;

export function before(tool_name, tool_input, changes = {}) {
  return recorded('PreToolUse.WebFetch', {
    tool_name,
    tool_input,
    tool_use_id: `toolu_${++uses}`,
    ...changes,
  });
}

export function after(event, tool_response) {
  return { ...event, hook_event_name: 'PostToolUse', tool_response };
}

/** An answer in short: its decision, the code in its words, and those words. */
export function gistOf(answer) {
  const words = answer?.permissionDecisionReason ?? answer?.additionalContext;
  return { decision: answer?.permissionDecision ?? 'pass', code: /^strom \((.+?)\)/.exec(words)?.[1], words };
}

/** Runs the built hook on a scratch computer, and insists on the client's contract. */
export async function runHook(computer, event, { args = [], ...options } = {}) {
  const input =
    typeof event === 'string' ? event : JSON.stringify({ ...event, cwd: options.cwd ?? computer.cwd });
  const result = await computer.spawn(['hook', ...args], { ...options, input });
  if (result.code !== 0 || result.stderr !== '') throw new Error(`The hook failed: ${result.stderr}`);
  const answer = result.stdout === '' ? undefined : result.json.hookSpecificOutput;
  if (answer?.permissionDecision === 'allow') throw new Error('The hook must never say "allow".');
  return gistOf(answer);
}
