import type { PageScene } from '../pages/page-scene.ts';

/** Takes in what the human saves while the host runs. It ends with the host's process. */
export const watchInboxes: (scene: PageScene) => void = () => undefined;
