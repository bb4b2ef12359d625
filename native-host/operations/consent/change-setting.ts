import { excerpt } from '../../../policy/words.ts';
import { usageError } from '../../../protocol/errors.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { isSettingKey, readSetting, SETTINGS, writeSetting } from '../../store/settings.ts';
import type { Setting, SettingKey } from '../../store/settings.ts';
import type { Caller } from '../../research/caller.ts';

export function typedSettingKey(text: string): SettingKey {
  if (isSettingKey(text)) return text;
  const hint = `The settings are: ${Object.keys(SETTINGS).join(', ')}`;
  throw usageError(`There is no setting "${excerpt(text, 60)}".`, hint);
}

/** Sets a setting from typed text, or back to its standard. The human is asked if that loosens it. */
export async function changeSetting(
  caller: Caller,
  key: SettingKey,
  text: string | undefined,
): Promise<string | number> {
  const { machine } = caller;
  const setting: Setting<string | number> = SETTINGS[key];
  const value = text === undefined ? setting.default : setting.parse(text);
  if (value === undefined) {
    throw usageError(`"${excerpt(text ?? '', 60)}" is no value for ${key}.`, `Give ${setting.takes}.`);
  }
  if (setting.loosens(readSetting(machine, key), value)) {
    await caller.confirm([{ topic: 'setting', subject: key, value: String(value) }]);
  }
  writeSetting(machine, key, value);
  await refreshBrowsers(machine);
  return value;
}
