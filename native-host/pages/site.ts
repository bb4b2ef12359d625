import type { Handlers } from '../../protocol/rpc.ts';
import type { SITE_METHODS } from '../../protocol/site-methods.ts';
import type { PageScene } from './page-scene.ts';

export const siteHandlers: (scene: PageScene) => Handlers<typeof SITE_METHODS> = () =>
  ({}) as Handlers<typeof SITE_METHODS>;
