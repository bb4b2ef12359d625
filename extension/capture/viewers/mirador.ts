import type { Adapter, FoundPicture } from '../probe/adapter.ts';
import { bookAt, manifestBook } from '../probe/loaded-manifests.ts';
import type { Turn } from '../probe/loaded-manifests.ts';
import { readManifest } from '../probe/manifest.ts';
import type { Manifest } from '../probe/manifest.ts';
import { leavesIn } from './openseadragon.ts';

interface Store {
  getState(): {
    windows?: Record<string, { manifestId: string; canvasId?: string } | undefined>;
    manifests?: Record<string, { json?: object } | undefined>;
  };
  dispatch(action: object): void;
}

interface Fiber {
  return: Fiber | null;
  memoizedProps?: { store?: Store } | null;
}

const manifests = new WeakMap<object, Manifest | undefined>();

/** Mirador keeps its state in a store that React's provider holds, somewhere above each of its elements. */
function storeAbove(element: Element): Store | undefined {
  const property = Object.keys(element).find((name) => /^__react(?:Fiber|InternalInstance)\$/.test(name));
  let fiber = property === undefined ? null : (Reflect.get(element, property) as Fiber | null);
  while (fiber && !fiber.memoizedProps?.store) fiber = fiber.return;
  return fiber?.memoizedProps?.store;
}

function see(frame: Element): FoundPicture[] {
  const leaves = leavesIn(frame, 'Mirador');
  const store = storeAbove(frame);
  const state = store?.getState();
  const shown = state?.windows?.[frame.id];
  const json = shown && state.manifests?.[shown.manifestId]?.json;
  if (json && !manifests.has(json)) manifests.set(json, readManifest(json));
  const manifest = json && manifests.get(json);
  if (!store || !manifest) return leaves;

  const turn: Turn = (position, { canvases }) => {
    const canvasId = canvases[position - 1]?.id;
    // The facing leaf is left out, which spares the archive its tiles.
    store.dispatch({ type: 'mirador/SET_CANVAS', windowId: frame.id, canvasId, visibleCanvases: [canvasId] });
  };
  const awaited =
    Math.max(
      0,
      manifest.canvases.findIndex(({ id }) => id === shown.canvasId),
    ) + 1;
  return leaves.map((leaf) => ({
    ...leaf,
    isMissing: leaf.key === '' && manifest.canvases[awaited - 1]?.isEmpty,
    book: leaf.key === '' ? bookAt(manifest, awaited, turn) : manifestBook(leaf, turn, [manifest]),
  }));
}

/** Mirador 3 and 4: OpenSeadragon draws the leaves, and the book is the window's IIIF manifest. */
export const mirador: Adapter = {
  look: () => [...document.querySelectorAll('.mirador-window')].flatMap(see),
};
