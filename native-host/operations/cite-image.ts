import * as z from 'zod';
import { LANGUAGES } from '../../protocol/language.ts';
import { citationOf } from '../research/citation.ts';
import { getImage } from '../research/images.ts';
import { typedImage } from '../research/input.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'cite.image',
  input: z.strictObject({ image: z.string(), language: z.enum(LANGUAGES).optional() }),
  run(caller, { image, language }) {
    const research = caller.research();
    const { book, number } = typedImage(image);
    return citationOf(research, getImage(research, book, number), language);
  },
});
