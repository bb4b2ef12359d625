import { isRecord, jsonOf, textOf } from '../platform/json.ts';
import { findClaude } from './claude-client.ts';
import type { System } from '../platform/system.ts';

/** `unknown` also stands for a client that does not say. */
export type Login = 'plan' | 'api-key' | 'token' | 'cloud' | 'none' | 'unknown';

const BY_METHOD = new Map<string | undefined, Login>([
  ['claude.ai', 'plan'],
  ['api_key', 'api-key'],
  ['api_key_helper', 'api-key'],
  ['oauth_token', 'token'],
  ['third_party', 'cloud'],
  ['none', 'none'],
]);

/** How Claude Code is logged in when it starts in this folder, whose settings may name a key. */
export function claudeLogin(system: System, folder: string): Login {
  const client = findClaude(system);
  if (!client) return 'unknown';
  const { output } = system.run(
    client.program,
    [...client.args, 'auth', 'status', '--json'],
    undefined,
    folder,
  );
  const status = jsonOf(/^\{[^]*?\}$/m.exec(output)?.[0] ?? '');
  return (isRecord(status) ? BY_METHOD.get(textOf(status.authMethod)) : undefined) ?? 'unknown';
}
