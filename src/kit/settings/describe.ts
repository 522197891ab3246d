import { asWritten } from './layer.ts';
import type { ResolvedSettings } from './resolve.ts';
import type { Scope } from './setting.ts';
import { SETTING_KEYS, SETTINGS, variableOf, type SettingKey } from './table.ts';
import type { Written } from '../text/value-types.ts';

export interface SettingDescription {
  key: SettingKey;
  /** As it would stand in a settings file: `"30m"`, not milliseconds. */
  value: Written;
  default: Written;
  source: string;
  scope: Scope;
  variable: string;
  help: string;
}

export function describeSettings({ settings, sources }: ResolvedSettings): SettingDescription[] {
  return SETTING_KEYS.map((key) => ({
    key,
    value: asWritten(key, settings[key]),
    default: asWritten(key, SETTINGS[key].default),
    source: sources[key],
    scope: SETTINGS[key].scope,
    variable: variableOf(key),
    help: SETTINGS[key].help,
  }));
}
