import { parseAddress } from '../../policy/address.ts';
import { addressesBehind } from '../../policy/proxied-address.ts';
import type { Way } from '../../policy/verdict.ts';
import { refusalOf, StromError } from '../../protocol/errors.ts';
import { recordRefusal } from '../store/ledger.ts';
import { judgeStored } from './judge.ts';
import { isArchive } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** What a proxy asks of an archive can be neither judged nor paced, so an open archive is not reached by one either. */
export function proxyRefusal(requester: Requester, url: string, way: Way): StromError | undefined {
  const inner = addressesBehind(url).find((each) =>
    isArchive(requester.machine, parseAddress(each)?.host ?? ''),
  );
  if (inner === undefined) return undefined;
  const verdict = judgeStored(requester, { url: inner, way, uncounted: true });
  if (verdict.outcome !== 'deny') {
    const message = "This address has a proxy ask an archive, outside the archive's rules.";
    return new StromError('bad-address', message, `Use the archive's own address: ${inner}`);
  }
  recordRefusal(requester.machine, verdict, requester.session);
  const { message, hint } = refusalOf(verdict);
  return new StromError(verdict.code, `A proxy would ask the archive for you. ${message}`, hint);
}
