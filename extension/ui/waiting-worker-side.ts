import type { WorkerParts } from '../worker-parts.ts';

/** `showCount` puts the number of waiting tasks on the toolbar badge. */
export const startWaiting: (parts: WorkerParts, showCount: (count: number) => void) => void = () => undefined;
