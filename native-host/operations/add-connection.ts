import * as z from 'zod';
import { SEARCH_PROVIDERS } from '../../protocol/web-settings.ts';
import { addConnection } from '../web/search/add-connection.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'web.connection.add',
  input: z.strictObject({
    provider: z.enum(SEARCH_PROVIDERS),
    id: z.string().optional(),
    language: z.string().optional(),
    region: z.string().optional(),
    replace: z.boolean().optional(),
    /** Called once all else has passed, so that nobody pastes a key in vain. */
    readKey: z.custom<() => Promise<string>>((given) => typeof given === 'function'),
  }),
  run: ({ machine, confirm }, { readKey, ...wish }) =>
    addConnection(machine, wish, { key: readKey, confirm }),
});
