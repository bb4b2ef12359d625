import { BROWSER_TOOL_PREFIX } from '../agent/browser-tools.ts';

/** One handler that `strom setup` installs. */
export interface HookEvent {
  event: string;
  /** A regular expression for the tool's name. */
  matcher?: string;
  timeoutSeconds: number;
  /** Install it with `"onFailure": "block"`. A missing strom must stop web tools, and only those. */
  blocksOnFailure: boolean;
}

const WEB_TOOLS = `^(?:WebFetch$|WebSearch$|${BROWSER_TOOL_PREFIX})`;
/** The other MCP tools are here because a setting can name more browsers at any time. */
const OTHER_TOOLS = `^(?:(?:Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|AskUserQuestion)$|(?!${BROWSER_TOOL_PREFIX})mcp__)`;

/** Room for robots.txt, the longest wait for a slot and a locked store. */
const TIMEOUT_SECONDS = 120;

function handler(event: string, matcher?: string): HookEvent {
  const timeoutSeconds = event === 'SessionEnd' ? 10 : TIMEOUT_SECONDS;
  return { event, matcher, timeoutSeconds, blocksOnFailure: matcher === WEB_TOOLS };
}

export const CLAUDE_HOOKS: HookEvent[] = [
  handler('SessionStart'),
  handler('PreToolUse', WEB_TOOLS),
  handler('PreToolUse', OTHER_TOOLS),
  handler('PostToolUse', '^(?:WebFetch$|mcp__)'),
  handler('PostToolUseFailure', '^(?:WebFetch$|mcp__)'),
  handler('SessionEnd'),
];

export const CODEX_HOOKS: HookEvent[] = [
  handler('SessionStart'),
  handler('PreToolUse', '^(?:Bash$|apply_patch$|mcp__|cua_repl)'),
];
