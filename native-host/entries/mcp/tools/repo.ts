import * as z from 'zod';
import { TIERS } from '../../../../policy/tier.ts';
import { storeArchiveRecord } from '../../cli/archive-record.ts';
import { optionalAddress, typedAddress, typedText, wholeAddress } from '../../../research/input.ts';
import { tool } from '../tool.ts';

export const repo = tool({
  name: 'repo',
  description: 'Records an archive that the research works with (strom repo add). It opens nothing to you.',
  input: z.strictObject({
    name: z.string(),
    url: z.string().describe('Its website'),
    automation: z.enum(TIERS).optional().describe('What its terms say of automatic use'),
    terms: z.string().optional().describe('The page of its terms'),
  }),
  async work({ name, url, automation, terms }, { context }) {
    const archive = {
      name: typedText(name, 'name'),
      url: wholeAddress(typedAddress(url)),
      automation: automation ?? null,
      termsUrl: optionalAddress(terms),
    };
    const { json } = await storeArchiveRecord(context, archive, automation === 'allowed');
    return { json };
  },
});
