import type { ImageJson } from '../research/images.ts';

type Filed = Pick<ImageJson, 'image' | 'width' | 'height' | 'source'>;

/** Names each image of which the archive's server gave only a smaller copy. */
export function shrunkLines(images: readonly Filed[]): string[] {
  return images.flatMap(({ image, width, height, source: { shrunk, fullSize } }) =>
    shrunk && fullSize
      ? `Image ${image} is not at full size: the archive's server shrank it to ${width}×${height}, from a scan of ${fullSize.width}×${fullSize.height}.`
      : [],
  );
}
