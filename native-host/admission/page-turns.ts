import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import type { Request } from '../../policy/decision.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { duration } from '../../policy/words.ts';
import { refusalOf, StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { admit, awaitSlot } from './admission.ts';
import { isGuarded } from './judge.ts';
import { isArchive, profileAt, siteAt, sitesAsking } from './knowledge.ts';
import { judge } from './learn-robots.ts';
import type { Requester } from './requester.ts';
import { LONGEST_WAIT_MS } from '../../policy/pace.ts';

/** The page at `url` `asks` for something. */
interface Asked {
  tabId: number;
  url: string;
  asks?: string | undefined;
}

type SlotGiven = Promise<{ slot?: number }>;

function guarded(requester: Requester, url = ''): Address | undefined {
  const address = parseAddress(url);
  return address && isGuarded(requester, address) ? address : undefined;
}

/**
 * The refusal of a fetch or frame that the agent has caused. What a page takes from a third site that is
 * no archive, such as a map or a translation, is that page's affair.
 */
export async function refusalOfCaused(requester: Requester, asked: Asked): Promise<Verdict | undefined> {
  const { machine } = requester;
  const address = guarded(requester, asked.asks);
  if (!address) return undefined;
  const isPagesSite = siteAt(machine, address.host) === siteAt(machine, parseAddress(asked.url)?.host ?? '');
  if (!isPagesSite && !isArchive(machine, address.host)) return undefined;
  const verdict = await judge(requester, { url: address.href, way: 'browser', uncounted: true });
  return verdict.outcome === 'deny' ? verdict : undefined;
}

/** Content counts on its page's site, unless it is another archive's. */
function payerOf(requester: Requester, { url, asks }: Asked): Address | undefined {
  const { machine } = requester;
  const [page, content] = [guarded(requester, url), guarded(requester, asks)];
  if (!page || !content) return page ?? content;
  const isPages = sitesAsking(machine, content.host).includes(siteAt(machine, page.host));
  return isArchive(machine, content.host) && !isPages ? content : page;
}

/** Counts and paces the new content that the agent, or a save, brings into an open page. */
export class PageTurns {
  readonly #waiting = new Map<number, { left: AbortController; ended: Promise<unknown> }>();

  /** The tab goes to another page, which gets the slot that it was waiting for. */
  async leave(tabId: number): Promise<void> {
    const waiting = this.#waiting.get(tabId);
    waiting?.left.abort();
    await waiting?.ended;
  }

  async slotOfTurn(requester: Requester, asked: Asked): SlotGiven {
    const payer = payerOf(requester, asked);
    return payer ? this.#slot(requester, asked.tabId, { url: payer.href, way: 'browser' }) : {};
  }

  /** A tile is counted where its archive, or the server that it comes from, states a pace of its own. */
  async slotOfTile(requester: Requester, asked: Asked): SlotGiven {
    const [slowest] = [asked.url, asked.asks]
      .flatMap((url) => guarded(requester, url) ?? [])
      .map((address) => ({ address, ...profileAt(requester, address).pace }))
      .filter(({ seconds, perHour }) => seconds > 0 || perHour < Infinity)
      .sort((one, other) => other.seconds - one.seconds);
    if (!slowest) return {};
    const { address, seconds } = slowest;
    if (1000 * seconds > LONGEST_WAIT_MS) throw refuse.tilesTooSlow(address.host, duration(1000 * seconds));
    return this.#slot(requester, asked.tabId, { url: address.href, way: 'browser', tile: true });
  }

  async #slot(requester: Requester, tabId: number, request: Request): SlotGiven {
    const left = new AbortController();
    const given = takeSlot(requester, request, left.signal);
    const waiting = { left, ended: given.catch(() => undefined) };
    this.#waiting.set(tabId, waiting);
    try {
      return await given;
    } finally {
      if (this.#waiting.get(tabId) === waiting) this.#waiting.delete(tabId);
    }
  }
}

async function takeSlot(requester: Requester, request: Request, signal: AbortSignal): SlotGiven {
  const kind = request.tile ? 'tile' : 'turn';
  const { verdict, slot } = await admit(requester, request, { state: 'reserved', kind });
  if (slot === undefined) throw refusalOf(verdict);
  const outcome = await awaitSlot(requester, request, slot, { as: 'in-flight', signal });
  if (outcome === 'go') return { slot };
  throw outcome === 'abandoned'
    ? new StromError('superseded', 'The tab has gone elsewhere.', 'Try again.')
    : refusalOf(outcome);
}
