import type { Adapter } from '../probe/adapter.ts';
import { leavesIn } from './openseadragon.ts';

/** Clover has no call for turning, but each canvas has a thumbnail that is a radio button. */
export const clover: Adapter = {
  look: () =>
    [...document.querySelectorAll('.clover-viewer')].flatMap((element) =>
      leavesIn(element, 'Clover', (position, { canvases }) =>
        [...element.querySelectorAll<HTMLButtonElement>('button[role=radio]')]
          .find(({ value }) => value === canvases[position - 1]?.id)
          ?.click(),
      ),
    ),
};
