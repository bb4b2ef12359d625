import { randomUUID } from 'node:crypto';
import type { Address } from '../../policy/address.ts';
import type { RequestGroup, RequestRecord } from '../../protocol/request-log.ts';
import { causeOf } from '../net/failures.ts';
import { httpGet } from '../net/http-client.ts';
import type { HttpOptions, Reply } from '../net/http-client.ts';
import { logRequests } from '../store/request-log.ts';
import { siteAt } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** Why a request is made, for the log. */
export type Purpose = Pick<RequestRecord, 'way' | 'cause' | 'partOf'>;

export function newGroup(kind: string, url: string, images: string | null = null): RequestGroup {
  return { key: randomUUID(), kind, url, images };
}

function failureIn(error: unknown, signal: AbortSignal): string {
  const wasCancelled = signal.aborted && (signal.reason as Error | undefined)?.name !== 'TimeoutError';
  return wasCancelled ? 'cancelled' : causeOf(error, signal);
}

/**
 * One GET, which is logged as it goes on the wire: a process that is killed has then logged it, and a
 * name that leads nowhere has not. A request that cannot be logged is not sent.
 */
export async function loggedGet(
  { machine, env, network, session }: Requester,
  address: Address,
  options: Omit<HttpOptions, 'env' | 'network' | 'onWire'>,
  purpose: Purpose,
): Promise<Reply> {
  let left: RequestRecord | undefined;
  function onWire(): void {
    const record: RequestRecord = {
      ...purpose,
      ...{ wall: Math.round(machine.wall()), key: randomUUID(), site: siteAt(machine, address.host) },
      ...{ method: 'GET', url: address.href, status: null, failure: null },
      evidence: 'seen',
      session: session ?? null,
    };
    logRequests(machine, [record]);
    left = record;
  }

  const reply = await httpGet(address, { ...options, env, network, onWire }).catch((error: unknown) => {
    if (left) logRequests(machine, [{ ...left, failure: failureIn(error, options.signal) }]);
    throw error;
  });
  try {
    if (left) logRequests(machine, [{ ...left, status: reply.status }]);
  } catch (error) {
    reply.close();
    throw error;
  }
  return reply;
}
