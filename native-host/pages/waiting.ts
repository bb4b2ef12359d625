import type { Handlers } from '../../protocol/rpc.ts';
import type { WAITING_METHODS } from '../../protocol/waiting-methods.ts';
import type { PageScene } from './page-scene.ts';

export const waitingHandlers: (scene: PageScene) => Handlers<typeof WAITING_METHODS> = () => ({});
