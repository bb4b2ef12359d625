import { typedSettingKey } from '../../../../operations/consent/change-setting.ts';
import { readSetting } from '../../../../store/settings.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('print one setting')
    .argument('<key>', 'such as archive.pace')
    .action((key) =>
      run(({ machine }) => {
        const value = readSetting(machine, typedSettingKey(key));
        return { json: { key, value }, lines: [String(value)] };
      }),
    )) satisfies Define;
