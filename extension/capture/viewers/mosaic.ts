import type { Adapter } from '../probe/adapter.ts';
import { parentOf, shownArea } from '../probe/layout.ts';

const touches = (one: number, other: number): boolean => Math.abs(one - other) <= 2;

/** Whether some picture has a neighbour flush at its right and another flush below. */
function isGrid(tiles: HTMLImageElement[]): boolean {
  const boxes = tiles.slice(0, 60).map((tile) => tile.getBoundingClientRect());
  return boxes.some(
    (box) =>
      box.width > 50 &&
      boxes.some((other) => touches(box.right, other.left) && touches(box.top, other.top)) &&
      boxes.some((other) => touches(box.bottom, other.top) && touches(box.left, other.left)),
  );
}

/** Tiles laid out by a viewer that we do not know. It is recognised so that no tile passes for the scan. */
export const mosaic: Adapter = {
  look(isTaken) {
    const groups = new Map<Element, HTMLImageElement[]>();
    for (const tile of document.images) {
      const parent = parentOf(tile);
      if (parent) groups.set(parent, [...(groups.get(parent) ?? []), tile]);
    }
    return [...groups]
      .filter(([element, tiles]) => tiles.length >= 4 && !isTaken(element) && isGrid(tiles))
      .map(([element, tiles]) => {
        const area = tiles.reduce((sum, tile) => sum + shownArea(tile), 0);
        return {
          element,
          viewer: 'mosaic',
          kind: 'unknown',
          key: '',
          area,
          state: 'shown',
          width: 0,
          height: 0,
        };
      });
  },
};
