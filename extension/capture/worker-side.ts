import type { Handlers } from '../../protocol/rpc.ts';
import type { SAVE_METHODS } from '../../protocol/save-methods.ts';
import type { WorkerParts } from '../worker-parts.ts';

export const startCapture: (parts: WorkerParts) => Handlers<typeof SAVE_METHODS> = () =>
  ({}) as Handlers<typeof SAVE_METHODS>;
