import { DOWNLOAD_IMAGES, step, tell } from '../../../policy/advice.ts';
import { parseAddress } from '../../../policy/address.ts';
import { entriesCovering, entriesServedBy } from '../../../policy/archive-list.ts';
import { addressesBehind } from '../../../policy/proxied-address.ts';
import { failureOf } from '../../../protocol/errors.ts';
import { isArchive } from '../../admission/knowledge.ts';
import { homeOf } from '../../platform/home.ts';
import { SHIPPED_LIST } from '../../store/archive-list.ts';
import { lastKnown } from '../../store/best-copy.ts';
import { agentCall, openMachine } from '../agent-call.ts';
import { refuse } from '../answer.ts';
import type { Answer } from '../answer.ts';
import type { AgentEvent } from '../event.ts';
import { admitOpens, refuseClosed, refuseProxied } from '../admit-opens.ts';
import type { Targets } from './web-clients.ts';

const MANY_REQUESTS = {
  code: 'pace',
  message: 'A loop, a range or a mirror would send an archive requests that are neither judged nor paced.',
  hint: tell`Read one page a call: ${step('web.fetch', {}, { url: '<address>' })}. For scans: ${DOWNLOAD_IMAGES}`,
};

const hostOf = (url: string): string => parseAddress(url)?.host ?? '';

function isShipped(url: string): boolean {
  return [entriesCovering, entriesServedBy].some((find) => find(SHIPPED_LIST, hostOf(url)).length > 0);
}

/** Judges a shell's requests as fetches, and counts those that go to an archive. */
export async function judgeShellRequests(
  event: AgentEvent,
  { urls, perhaps, many, handedOn }: Targets,
): Promise<Answer | undefined> {
  const all = [...urls, ...perhaps];
  let onArchives: string[] = [];
  try {
    const machine = openMachine();
    onArchives = all.filter((url) => isArchive(machine, hostOf(url)));
    const call = agentCall(machine, event, process.env);
    // Only the archives' rules hold here: a shell also talks to package registries and local servers.
    // No event tells the hook how a question about a shell line was answered, so none is asked.
    const requester = { ...call.requester, web: undefined, canAsk: false };
    const isMany = many.some((url) => onArchives.includes(url));
    // A single request to an archive is judged as it is admitted.
    const uncounted =
      isMany || onArchives.length > 1
        ? [...urls, ...onArchives]
        : urls.filter((url) => !onArchives.includes(url));
    return (
      refuseProxied(requester, [...perhaps, ...handedOn], 'fetch') ??
      refuseClosed(requester, uncounted, 'fetch') ??
      (isMany ? refuse(MANY_REQUESTS) : undefined) ??
      (await admitOpens({ ...call, requester }, onArchives, 'fetch', 'sent'))
    );
  } catch (error) {
    // An error denies what is known by then to be an archive, or is named in the last copy of the rules.
    const { isRuledOn } = lastKnown(homeOf(process.env));
    const isClosed =
      onArchives.length > 0 ||
      [...all, ...handedOn].some(
        (url) => isRuledOn(hostOf(url)) || [url, ...addressesBehind(url)].some(isShipped),
      );
    return isClosed ? refuse(failureOf(error)) : undefined;
  }
}
