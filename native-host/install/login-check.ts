import type { Failure } from '../../protocol/errors.ts';
import { claudeLogin } from './claude-login.ts';
import type { Login } from './claude-login.ts';
import type { System } from '../platform/system.ts';
import type { Machine } from '../store/machine.ts';
import { commaList, readSetting } from '../store/settings.ts';
import { fine, note } from './check.ts';
import type { Check } from './check.ts';

const LOG_IN = 'log in with a Claude plan: claude auth login';

/** With these logins Claude Code accepts `--chrome` in silence, and offers no browser tool. */
const WITHOUT_CHROME: Partial<Record<Login, [how: string, remove: string]>> = {
  'api-key': ['with an API key', 'ANTHROPIC_API_KEY or the setting apiKeyHelper'],
  token: ['with a token', 'CLAUDE_CODE_OAUTH_TOKEN or ANTHROPIC_AUTH_TOKEN'],
  cloud: ['through a cloud provider', 'CLAUDE_CODE_USE_BEDROCK, CLAUDE_CODE_USE_VERTEX or the like'],
};

function chromeLackOf(login: Login): Failure | undefined {
  const words = WITHOUT_CHROME[login];
  if (!words) return undefined;
  return {
    code: login,
    message: `Claude Code is logged in ${words[0]}, and then has no Claude in Chrome.`,
    hint: `To give it the browser, remove ${words[1]} if you have set it, and ${LOG_IN}`,
  };
}

/** The prefixes of the browser tools that the user has added. They work with any login. */
export function otherBrowsersOf(machine: Machine): string[] {
  return commaList(readSetting(machine, 'agent.browserTools'));
}

/** Why a session that starts in this folder would have no browser tool at all. */
export function browserLack(system: System, machine: Machine, folder: string): Failure | undefined {
  return otherBrowsersOf(machine).length > 0 ? undefined : chromeLackOf(claudeLogin(system, folder));
}

const LOGIN_CHECK = "Claude Code's login";

/** It is `ok` if the agent has some browser. Work without one goes on, so it is never more than a note. */
export function loginChecks(system: System, folder: string, otherBrowsers: string[]): Check[] {
  const login = claudeLogin(system, folder);
  if (login === 'unknown') return [];
  if (login === 'plan') return [fine(LOGIN_CHECK, 'A Claude plan, with which it can use Claude in Chrome.')];
  const { message, hint } = chromeLackOf(login) ?? {
    message: 'Claude Code is not logged in.',
    hint: `To use Claude in Chrome, ${LOG_IN}`,
  };
  if (login === 'none' || otherBrowsers.length === 0)
    return [{ ...note(LOGIN_CHECK, login, message, hint), ok: false }];
  return [note(LOGIN_CHECK, login, `${message} It uses the browser tools ${otherBrowsers.join(', ')}.`)];
}
