/** An image that nothing refers to may be collected, and its request cancelled, before it has come. */
const underWay = new Set<HTMLImageElement>();

/** An image outside the page, for viewers that load a tile by giving such an image its address. */
export function looseImage(crossOrigin: string | null = null): HTMLImageElement {
  const image = Object.assign(new Image(), { crossOrigin });
  underWay.add(image);
  for (const end of ['load', 'error']) image.addEventListener(end, () => underWay.delete(image));
  return image;
}
