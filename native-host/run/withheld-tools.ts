import { BROWSER_SERVERS, RELAYS, TOOL_KINDS } from '../agent/browser-tools.ts';

export interface ToolScope {
  /** The user's further prefixes of browser tools. */
  otherBrowsers: string[];
  unattended: boolean;
  withBrowser: boolean;
}

function withRelays(prefix: string): string[] {
  const spellings = [prefix, prefix.replace(/^mcp__/, '')];
  return [prefix, ...RELAYS.flatMap((relay) => spellings.map((each) => `mcp__${relay}__${each}`))];
}

/**
 * The tools that the model is not told of. The hook would refuse them, but `browser_batch` urges its
 * own use, so the agent would spend a turn on it again and again.
 */
export function withheldTools({ otherBrowsers, unattended, withBrowser }: ToolScope): string[] {
  const prefixes = [...BROWSER_SERVERS.map((server) => `mcp__${server}__`), ...otherBrowsers].flatMap(
    withRelays,
  );
  const tools = [...TOOL_KINDS.banned, ...(unattended ? TOOL_KINDS['needs-human'] : [])];
  // `--no-chrome` takes away only Claude in Chrome.
  const whole = unattended && !withBrowser ? otherBrowsers.map((prefix) => prefix.replace(/__$/, '')) : [];
  return [
    ...(unattended ? ['AskUserQuestion'] : []),
    ...whole,
    ...new Set(prefixes.flatMap((prefix) => tools.map((tool) => prefix + tool))),
  ];
}
