import { step, tell } from '../../policy/advice.ts';
import type { NumberedBy } from '../../policy/numbered-by.ts';
import { StromError } from '../../protocol/errors.ts';
import { formatId } from './ids.ts';
import { heldImage, imageId, setNumberedBy } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';
import { rewriteSidecars } from './sidecar.ts';

/** The image that holds a place. With `sha256`, only if it is still the picture that the human saw. */
export function imageToJudge(
  research: Research,
  place: Pick<Image, 'book' | 'number' | 'region'>,
  sha256: string | undefined,
): Image {
  const { book, number, region } = place;
  const image = heldImage(research, book, number, region);
  if (image && image.sha256 === (sha256 ?? image.sha256)) return image;
  const name = `${region === null ? '' : `Region ${region} of `}${imageId(place)}`;
  const hint = tell`See: ${step('media.list', { book: formatId('B', book) })}`;
  throw sha256 === undefined
    ? new StromError('not-found', `${name} is not in this research, so nothing was changed.`, hint)
    : new StromError('image-changed', `${name} is no longer that picture, so nothing was changed.`, hint);
}

/** Records new evidence for the number of a filed image, in its sidecar too. */
export function confirmImage(research: Research, image: Image, numberedBy: NumberedBy | null): Image {
  const confirmed = setNumberedBy(research, image, numberedBy);
  rewriteSidecars(research, [confirmed]);
  return confirmed;
}
