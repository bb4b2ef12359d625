import * as z from 'zod';
import { viewImage } from '../scans/capture/view.ts';
import { numeral, region } from './fields.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'media.view',
  input: z.strictObject({
    image: z.string().describe('Such as B1:57'),
    region,
    rotate: numeral.optional().describe('Degrees clockwise'),
    contrast: z.boolean().optional().describe('Bring out faded ink'),
  }),
  run: (caller, request) => viewImage(caller.research(), request),
});
