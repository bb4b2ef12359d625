import type { Handlers } from '../../protocol/rpc.ts';
import type { OPTIONS_METHODS } from '../../protocol/options-methods.ts';
import type { PageScene } from './page-scene.ts';

export const optionsHandlers: (scene: PageScene) => Handlers<typeof OPTIONS_METHODS> = () => ({});
