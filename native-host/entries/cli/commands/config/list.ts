import { isSettingKey, readSetting, SETTINGS } from '../../../../store/settings.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command.description('print every setting').action(() =>
    run(({ machine }) => {
      const keys = Object.keys(SETTINGS).filter(isSettingKey);
      return {
        json: Object.fromEntries(keys.map((key) => [key, readSetting(machine, key)])),
        lines: table(keys.map((key) => [key, String(readSetting(machine, key)) || '-', SETTINGS[key].about])),
      };
    }),
  )) satisfies Define;
