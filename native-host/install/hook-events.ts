import { BROWSER_TOOL_PREFIX } from '../agent/browser-tools.ts';

/** One handler that `strom setup` installs. Each runs `strom` with `args`. */
export interface HookEvent {
  event: string;
  /** A regular expression for the tool's name. */
  matcher?: string;
  args: string[];
  timeoutSeconds: number;
  /** Install it with `"onFailure": "block"`. A missing strom must stop web tools, and only those. */
  blocksOnFailure: boolean;
}

const WEB_TOOLS = `^(?:WebFetch$|WebSearch$|${BROWSER_TOOL_PREFIX})`;
/** The other MCP tools are here because a setting can name more browsers at any time. */
const OTHER_TOOLS = `^(?:(?:Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|AskUserQuestion)$|(?!${BROWSER_TOOL_PREFIX})mcp__)`;

/** Room for robots.txt, the longest wait for a slot and a locked store. */
const PATIENT_SECONDS = 120;

function handler(args: string[], event: string, matcher?: string): HookEvent {
  const timeoutSeconds = event === 'SessionEnd' ? 10 : PATIENT_SECONDS;
  return { event, matcher, args, timeoutSeconds, blocksOnFailure: matcher === WEB_TOOLS };
}

const CLAUDE = ['hook'];
const CODEX = ['hook', '--agent', 'codex'];

export const CLAUDE_HOOKS: HookEvent[] = [
  handler(CLAUDE, 'SessionStart'),
  handler(CLAUDE, 'PreToolUse', WEB_TOOLS),
  handler(CLAUDE, 'PreToolUse', OTHER_TOOLS),
  handler(CLAUDE, 'PostToolUse', '^(?:WebFetch$|mcp__)'),
  handler(CLAUDE, 'PostToolUseFailure', '^(?:WebFetch$|mcp__)'),
  handler(CLAUDE, 'SessionEnd'),
];

export const CODEX_HOOKS: HookEvent[] = [
  handler(CODEX, 'SessionStart'),
  handler(CODEX, 'PreToolUse', '^(?:Bash$|apply_patch$|mcp__|cua_repl)'),
];
