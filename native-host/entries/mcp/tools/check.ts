import * as z from 'zod';
import { WAYS } from '../../../../policy/verdict.ts';
import { judge } from '../../../admission/learn-robots.ts';
import { tool } from '../tool.ts';

export const check = tool({
  name: 'check',
  description:
    "Says whether an address may be opened under the archive's rules, why, and what to do instead. It counts nothing.",
  readOnly: true,
  input: z.strictObject({
    url: z.string(),
    way: z.enum(WAYS).default('fetch').describe('How it would be opened'),
  }),
  work: async (request, { context }) => ({
    json: await judge(context.requester(), request),
  }),
});
