import { listenForGood } from '../../platform/lasting-listeners.ts';
import type { Adapter, FoundPicture } from '../probe/adapter.ts';
import { allOf, shownArea } from '../probe/layout.ts';

function see(element: HTMLImageElement): FoundPicture {
  const { complete, naturalWidth, naturalHeight } = element;
  // Until the next picture has come, `currentSrc` and the size are still those of the one before.
  const key = complete ? element.currentSrc || element.src : element.src;
  const direct = document.contentType.startsWith('image/');
  // With `srcset`, the natural size is in CSS pixels and says nothing about the file.
  const sized = complete && element.srcset === '' && !(element.parentElement instanceof HTMLPictureElement);
  return {
    element,
    viewer: direct ? 'image file' : key.startsWith('blob:') ? 'blob' : 'image',
    kind: 'whole',
    key,
    area: shownArea(element),
    state: complete ? (naturalWidth > 0 ? 'shown' : 'broken') : 'loading',
    width: sized ? naturalWidth : 0,
    height: sized ? naturalHeight : 0,
  };
}

/** A picture that is cut to fill its box is decoration: no viewer hides a scan's edges. */
function isDecoration(element: HTMLImageElement): boolean {
  const { width, height, naturalWidth, naturalHeight } = element;
  const fitsItsBox = Math.abs((width * naturalHeight) / (height * naturalWidth) - 1) < 0.02;
  const isCut = getComputedStyle(element).objectFit === 'cover' && !fitsItsBox;
  return isCut || element.closest('[role=banner], footer') !== null;
}

/** An `<img>`: among logos and thumbnails, from a `blob:` address, or the image file opened by itself. */
export const image: Adapter = {
  watch(changed) {
    const settled = ({ target }: Event): void => {
      if (target instanceof HTMLImageElement && target.width >= 200) changed();
    };
    listenForGood(document, ['load', 'error'], settled);
  },
  look: (isTaken) =>
    allOf<HTMLImageElement>('img[src], img[srcset]')
      .filter((element) => element.width >= 100 && !isTaken(element) && !isDecoration(element))
      .map(see),
};
