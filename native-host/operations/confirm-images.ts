import * as z from 'zod';
import { formatNumbers } from '../../policy/image-number.ts';
import { isConfirmed } from '../../policy/numbered-by.ts';
import { usageError } from '../../protocol/errors.ts';
import { confirmImage, imageToJudge } from '../research/confirmation.ts';
import { getBook } from '../research/books.ts';
import { checkFiles, soundImage } from '../research/file-check.ts';
import { holdingOf, recordedRegion } from '../research/holding.ts';
import { formatId } from '../research/ids.ts';
import { imageJson } from '../research/images.ts';
import { typedImages, typedRegion } from '../research/input.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'media.confirm',
  input: z.strictObject({
    images: z.string(),
    region: z.string().optional(),
    /** Of the picture that a page showed. */
    sha256: z.string().optional(),
  }),
  changes: 'waits',
  async run(caller, typed) {
    const research = caller.research();
    const { book, numbers } = typedImages(typed.images);
    const { title } = getBook(research, book);
    if (numbers.length === 0)
      throw usageError('Say which images you have checked.', 'Write them like B1:40-42');
    checkFiles(research, { book, numbers });
    const wish = typed.region === undefined ? undefined : typedRegion(typed.region);
    const images = numbers.map((number) => {
      const region = wish && (recordedRegion(holdingOf(research, book, number), wish) ?? typed.region);
      return soundImage(
        research,
        imageToJudge(research, { book, number, region: region ?? null }, typed.sha256),
      );
    });
    const region = images[0]?.region ?? null;

    const open = images.filter((image) => !isConfirmed(image)).map(({ number }) => number);
    const subject = `${formatId('B', book)} ${title}`;
    const value = formatNumbers(open) + (region === null ? '' : ` (${region})`);
    await caller.confirm(open.length > 0 ? [{ topic: 'confirmImages', subject, value }] : []);

    return research.db.transaction(() => ({
      // The human has judged the pictures that were there when they were asked.
      images: images
        .map((image) => imageToJudge(research, image, image.sha256))
        .map((image) =>
          imageJson(research, isConfirmed(image) ? image : confirmImage(research, image, 'human')),
        ),
    }));
  },
});
