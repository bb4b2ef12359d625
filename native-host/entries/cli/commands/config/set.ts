import { usageError } from '../../../../../protocol/errors.ts';
import { changeSetting, typedSettingKey } from '../../../../operations/consent/change-setting.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('change one setting; only the human can loosen one')
    .argument('<key>', 'such as archive.pace')
    .argument('[value]')
    .option('--standard', 'go back to the standard value')
    .action((typed, text, { standard = false }) =>
      run(async (context) => {
        const key = typedSettingKey(typed);
        if (standard === (text !== undefined)) {
          throw usageError('Give either a value or --standard.', 'See the settings: strom config list');
        }
        const value = await changeSetting(context, key, text);
        return { json: { key, value }, lines: [`${key} is ${value === '' ? 'empty' : value}`] };
      }),
    )) satisfies Define;
