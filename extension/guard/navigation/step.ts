import type { Effect, Event, Events, Handlers, Rules } from './events.ts';
import { PAGE_HANDLERS } from './pages.ts';
import { REQUEST_HANDLERS } from './requests.ts';
import type { TabState } from './state.ts';
import { WATCHING_HANDLERS } from './watching.ts';

const HANDLERS: Handlers = { ...WATCHING_HANDLERS, ...REQUEST_HANDLERS, ...PAGE_HANDLERS };

/** A tab that is no longer the agent's still has these to finish. */
const AFTER_RELEASE: Event['kind'][] = ['attach-ended', 'judged', 'image-judged'];

/** The guard's navigation: from a tab's state and one event to its next state, and what is to be done. */
export function step<Kind extends keyof Events>(
  state: TabState,
  event: { kind: Kind } & Events[Kind],
  rules: Rules,
): { state: TabState; effects: Effect[] } {
  const effects: Effect[] = [];
  if (state.watching.name === 'released' && !AFTER_RELEASE.includes(event.kind)) return { state, effects };
  const tab = structuredClone(state);
  HANDLERS[event.kind]({ tab, rules, effects }, event);
  return { state: tab, effects };
}
