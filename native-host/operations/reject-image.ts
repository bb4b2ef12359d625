import * as z from 'zod';
import { isUnconfirmed } from '../../policy/numbered-by.ts';
import { StromError } from '../../protocol/errors.ts';
import { imageToJudge } from '../research/confirmation.ts';
import { parseId } from '../research/ids.ts';
import { imageId, setAside } from '../research/images.ts';
import { operation } from './operation.ts';

/** The human has seen on a page that an unconfirmed picture is not the image of its number. */
export default operation({
  name: 'image.reject',
  input: z.strictObject({
    recordset: z.string(),
    number: z.string(),
    region: z.string().nullable(),
    sha256: z.string(),
  }),
  changes: 'waits',
  run(caller, { recordset, number, region, sha256 }) {
    const research = caller.research();
    research.db.transaction(() => {
      const image = imageToJudge(research, { book: parseId('B', recordset), number, region }, sha256);
      if (!isUnconfirmed(image))
        throw new StromError(
          'image-changed',
          `${imageId(image)} has since been confirmed, so nothing was changed.`,
          'To mend it, add the right image as a replacement.',
        );
      setAside(research, image);
    });
    return null;
  },
});
