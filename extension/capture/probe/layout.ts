export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function areaOf(box: Box): number {
  return Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
}

export function overlapOf(one: Box, other: Box): Box {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}

export function parentOf(element: Element): Element | null {
  return element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

/** How much of an element a reader sees, if need be after scrolling down. A slider's other slides have none. */
export function shownArea(element: Element, part: Box = element.getBoundingClientRect()): number {
  if (areaOf(part) === 0 || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return 0;
  let box = overlapOf(part, { left: 0, right: innerWidth, top: -scrollY, bottom: Infinity });
  for (let at: Element | null = element; at && at !== document.body; at = parentOf(at)) {
    const { overflow, position } = getComputedStyle(at);
    if (overflow !== 'visible') box = overlapOf(box, at.getBoundingClientRect());
    if (position === 'fixed') break;
  }
  return Math.round(areaOf(box));
}

/** Gives the largest leaf its viewer's area, and the others their share. A leaf that is zoomed out is no thumbnail. */
export function inViewer<Leaf extends { area: number }>(viewer: Element, leaves: Leaf[]): Leaf[] {
  const scale = shownArea(viewer) / Math.max(1, ...leaves.map(({ area }) => area));
  return leaves.map((leaf) => ({ ...leaf, area: Math.round(leaf.area * scale) }));
}

/** Whether a like element is shown level with this one, or with one of the few around it. */
export function hasFacingPlace(element: Element, levels = 6): boolean {
  const { top } = element.getBoundingClientRect();
  const faces = (other: Element | null): boolean =>
    other?.localName === element.localName &&
    other.classList[0] === element.classList[0] &&
    Math.abs(other.getBoundingClientRect().top - top) < 20 &&
    shownArea(other) > shownArea(element) / 4;
  if (faces(element.previousElementSibling) || faces(element.nextElementSibling)) return true;
  return levels > 1 && element.parentElement !== null && hasFacingPlace(element.parentElement, levels - 1);
}

/** Whether the other is a picture of like size above this one, which is partly scrolled out of view. */
export function trailsAbove(other: Element, element: Element): boolean {
  const [above, own] = [other.getBoundingClientRect(), element.getBoundingClientRect()];
  const isAlike = above.width > own.width / 2 && above.height > own.height / 2;
  return isAlike && above.bottom < own.top + 20 && shownArea(other) < 0.9 * areaOf(above);
}

/** The document, and the open shadow roots of its web components. */
export function rootsIn(root: ParentNode = document): ParentNode[] {
  const inner = [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) =>
    shadowRoot ? rootsIn(shadowRoot) : [],
  );
  return [root, ...inner];
}

/** The elements that match, in any of those. */
export function allOf<Found extends Element>(
  selector: string,
  roots: readonly ParentNode[] = rootsIn(),
): Found[] {
  return roots.flatMap((root) => [...root.querySelectorAll<Found>(selector)]);
}
