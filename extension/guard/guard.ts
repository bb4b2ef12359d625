import type { EXTENSION_METHODS, HOST_METHODS } from '../../protocol/methods.ts';
import type { Handlers, Result } from '../../protocol/rpc.ts';
import type { HostLink } from '../host-link.ts';
import { Listeners } from '../listeners.ts';
import type { Debugging } from './debugging.ts';
import type { GuardApi } from './guard-api.ts';

type GuardMethod = 'browser.status' | 'agent.acts' | 'agent.ended' | 'rules.update' | 'gate.arrived';

export interface StartedGuard {
  guard: GuardApi;
  handlers: Pick<Handlers<typeof EXTENSION_METHODS>, GuardMethod>;
  welcome: (welcome: Result<typeof HOST_METHODS, 'hello'>) => Promise<void>;
}

export const startGuard: (
  link: HostLink,
  debugging: Debugging,
  onChanged: Listeners<['ledger' | 'waiting']>,
) => StartedGuard = () =>
  ({ guard: { onChange: new Listeners() }, handlers: {}, welcome: () => Promise.resolve() }) as unknown as StartedGuard;
