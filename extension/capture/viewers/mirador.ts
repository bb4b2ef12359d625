import type { Adapter, Book } from '../probe/adapter.ts';
import { openSeadragon } from './openseadragon.ts';

interface Canvas {
  id?: string;
  '@id'?: string;
  label?: unknown;
}

interface Manifest {
  items?: Canvas[];
  sequences?: { canvases?: Canvas[] }[];
}

interface Store {
  getState(): {
    windows?: Record<string, { manifestId: string; canvasId?: string } | undefined>;
    manifests?: Record<string, { json?: Manifest } | undefined>;
  };
  dispatch(action: object): void;
}

interface Fiber {
  return: Fiber | null;
  memoizedProps?: { store?: Store } | null;
}

/** Mirador keeps its state in a store that React's provider holds, somewhere above each of its elements. */
function storeAbove(element: Element): Store | undefined {
  const property = Object.keys(element).find((name) => /^__react(?:Fiber|InternalInstance)\$/.test(name));
  let fiber = property === undefined ? null : (Reflect.get(element, property) as Fiber | null);
  while (fiber && !fiber.memoizedProps?.store) fiber = fiber.return;
  return fiber?.memoizedProps?.store;
}

/** The first text in a IIIF label, however its version nests it. */
function textOf(label: unknown): string {
  if (typeof label === 'string') return label;
  if (typeof label !== 'object' || label === null) return '';
  return textOf('@value' in label ? label['@value'] : Object.values(label)[0]);
}

function bookOf(frame: Element): Book | undefined {
  const store = storeAbove(frame);
  const state = store?.getState();
  const shown = state?.windows?.[frame.id];
  const manifest = shown && state.manifests?.[shown.manifestId]?.json;
  const canvases = manifest?.items ?? manifest?.sequences?.[0]?.canvases;
  if (!store || !shown || !canvases?.length) return undefined;
  const ids = canvases.map((canvas) => canvas.id ?? canvas['@id']);
  return {
    id: shown.manifestId,
    position: Math.max(0, ids.indexOf(shown.canvasId)) + 1,
    count: ids.length,
    label: (position) => textOf(canvases[position - 1]?.label),
    turn(position) {
      const canvasId = ids[position - 1];
      store.dispatch({
        type: 'mirador/SET_CANVAS',
        windowId: frame.id,
        canvasId,
        visibleCanvases: [canvasId],
      });
    },
  };
}

/** Mirador 3 and 4: OpenSeadragon draws the scan, and the book is the window's IIIF manifest. */
export const mirador: Adapter = {
  look: (isTaken) =>
    [...document.querySelectorAll('.mirador-window')].flatMap((frame) =>
      openSeadragon
        .look((element) => isTaken(element) || !frame.contains(element))
        .map((seen) => ({ ...seen, element: frame, viewer: 'Mirador', book: bookOf(frame) })),
    ),
};
