import { parseAddress } from '../../../policy/address.ts';
import { failureOfVerdict } from '../../../protocol/errors.ts';
import type { Asking } from '../../../protocol/guard.ts';
import type { TAB_METHODS } from '../../../protocol/methods.ts';
import type { Handlers } from '../../../protocol/rpc.ts';
import { isGuarded, judgeStored } from '../../admission/judge.ts';
import { siteAt, sitesAsking } from '../../admission/knowledge.ts';
import { PageOpens } from '../../admission/page-opens.ts';
import { PageTurns, refusalOfCaused } from '../../admission/page-turns.ts';
import type { Requester } from '../../admission/requester.ts';
import { recordRefusal, settleSlot } from '../../store/ledger.ts';
import { learnFromAnswer } from '../../store/rests.ts';
import { storeReservation } from '../../store/robots-copies.ts';
import { sessionOfTab } from '../../store/sessions.ts';
import type { BrowserHost } from './browser-host.ts';
import { logTabRequests } from './tab-requests.ts';

/** Answers the extension's questions about the agent's tabs. */
export function tabHandlers(host: BrowserHost): Handlers<typeof TAB_METHODS> {
  const { machine, env } = host;
  const opens = new PageOpens(machine);
  const turns = new PageTurns();
  const announce = (): void => void host.changed('ledger').catch(() => undefined);

  /** Without the hook, an active period stands in for the session. */
  function requesterOf({ tabId, period }: Asking): Requester {
    const session = sessionOfTab(machine, String(tabId));
    return { machine, env, session: session?.id ?? period, researchDir: session?.research ?? undefined };
  }

  function passesSilently(requester: Requester, url: string): boolean {
    const address = parseAddress(url);
    return address !== undefined && !isGuarded(requester, address);
  }

  return {
    async 'tab.open'(opening) {
      const requester = requesterOf(opening);
      await turns.leave(opening.tabId);
      if (passesSilently(requester, opening.url)) {
        opens.leave(opening.tabId);
        return { kind: 'go' };
      }
      const revision = machine.rulesRevision();
      const passage = await opens.pass(requester, opening);
      // A robots.txt read just now may close what the page is about to load.
      if (machine.rulesRevision() !== revision) await host.changed('ledger');
      else if (passage.kind !== 'go') announce();
      return passage;
    },

    async 'tab.caused'(asking) {
      const verdict = await refusalOfCaused(requesterOf(asking), asking);
      return verdict ? { refusal: failureOfVerdict(verdict) } : {};
    },

    'tab.turn': (asking) => turns.slotOfTurn(requesterOf(asking), asking),
    'tab.tile': (asking) => turns.slotOfTile(requesterOf(asking), asking),

    'tab.judge'(asking) {
      const requester = requesterOf(asking);
      if (passesSilently(requester, asking.url)) return {};
      const verdict = judgeStored(requester, {
        url: asking.url,
        way: 'browser',
        image: asking.image,
        uncounted: true,
      });
      return verdict.outcome === 'deny'
        ? { refusal: failureOfVerdict(verdict), retryInMs: verdict.retryInMs }
        : {};
    },

    'tab.answered'({ url, feeds, slot, status, retryAfter, humanCheck, reservation }) {
      if (slot !== undefined) settleSlot(machine, slot, status);
      const address = parseAddress(url);
      if (address && reservation) storeReservation(machine, address.host, reservation);
      if (address && status !== undefined) {
        const viewer = parseAddress(feeds ?? '');
        const fed = viewer ? [siteAt(machine, viewer.host)] : [];
        for (const site of new Set([...sitesAsking(machine, address.host), ...fed]))
          learnFromAnswer(machine, site, { status, client: 'agent', retryAfter, humanCheck });
      }
      announce();
      return null;
    },

    'tab.blocked'(asking) {
      const address = parseAddress(asking.url);
      if (!address) return null;
      const refusal = {
        site: siteAt(machine, address.host),
        way: 'browser',
        url: address.href,
        code: asking.code,
      };
      recordRefusal(machine, refusal, requesterOf(asking).session);
      return null;
    },

    'tab.requested': ({ requests }) => logTabRequests(machine, requests),

    async 'tab.left'({ tabId }) {
      opens.leave(tabId);
      await turns.leave(tabId);
      return null;
    },
  };
}
