import type { EXTENSION_METHODS } from '../../protocol/methods.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import type { WorkerParts } from '../worker-parts.ts';
import { startWaiting } from './waiting-worker-side.ts';

export function startUi(parts: WorkerParts): Pick<Handlers<typeof EXTENSION_METHODS>, 'consent.ask'> {
  startWaiting(parts, () => undefined);
  return { 'consent.ask': () => ({ agreed: false }) };
}
