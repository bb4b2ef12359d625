import { buffer } from 'node:stream/consumers';
import { Option } from '@commander-js/extra-typings';
import { StromError, usageError } from '../../../../../../protocol/errors.ts';
import { PROVIDER_NAMES, SEARCH_PROVIDERS } from '../../../../../../protocol/web-settings.ts';
import { decodeText } from '../../../../../platform/text.ts';
import { addConnection } from '../../../../../web/search/add-connection.ts';
import type { Define } from '../../../command.ts';

async function readKey(service: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin)).text;
  const { isCancel, password } = await import('@clack/prompts');
  const typed = await password({ message: `Your key for ${service}`, output: process.stderr });
  if (isCancel(typed)) throw new StromError('declined', 'No connection was added.', '');
  return typed;
}

export default ((command, run) =>
  command
    .description('add a connection to a search service; the key is read from a prompt or stdin')
    .argument('<provider>', SEARCH_PROVIDERS.join(' or '))
    .option('--id <id>', "its name (default: the provider's)")
    .option('--language <code>', 'the language of the results, such as de (default: en)')
    .option('--region <code>', 'the region of the results, such as de (default: us)')
    .option('--replace', 'change the connection of that name (the human only)')
    // Known only so that the error for an unknown option does not print the key.
    .addOption(new Option('--key <key>').hideHelp())
    .action((service, options) =>
      run(async (context) => {
        if (options.key !== undefined) {
          const hint = 'Leave it out, and paste the key at the prompt or pipe it in.';
          throw usageError('A key is never taken as an argument, where other programs can read it.', hint);
        }
        // The word is not repeated, since it may be a key in the wrong place.
        const provider = SEARCH_PROVIDERS.find((name) => name === service.toLowerCase());
        if (!provider)
          throw usageError('That search service is not known.', `Name ${SEARCH_PROVIDERS.join(' or ')}.`);
        const connection = await addConnection(
          context.machine,
          { ...options, provider },
          {
            key: () => readKey(PROVIDER_NAMES[provider]),
            confirm: context.confirm,
          },
        );
        return {
          json: connection,
          lines: [
            `Stored the connection "${connection.id}".`,
            `To use it in a research: strom web config --connection ${connection.id}`,
          ],
        };
      }),
    )) satisfies Define;
