import type { Problem } from '../../domain/problem.ts';
import { mismatchMessage, type Written } from '../text/value-types.ts';
import { SETTINGS, type SettingKey } from './table.ts';

export interface Place {
  source: string;
  line: number | null;
}

/** One file's, variable's or flag's word on one setting. */
export interface Entry extends Place {
  key: SettingKey;
  value: unknown;
}

/** Entries from lowest to highest precedence, and what was wrong on the way. */
export class Layer {
  readonly entries: Entry[] = [];
  readonly problems: Problem[] = [];

  /** `name` is what the user called the setting. */
  add(key: SettingKey, raw: unknown, place: Place, name: string = key): void {
    const parsed = SETTINGS[key].type.schema.safeParse(raw);
    if (!parsed.success) this.reject(key, place, mismatchMessage(name, SETTINGS[key].type, raw));
    const value = parsed.success || typeof raw !== 'string' ? parsed.data : SETTINGS[key].meant?.(raw);
    if (parsed.success || value !== undefined) this.entries.push({ ...place, key, value });
  }

  reject(key: SettingKey, place: Place, message: string): void {
    this.report('error', place, message);
    this.failSafe(key, place);
  }

  /** What the layer wanted is unknown, and may have been stricter than the layers under it. */
  failSafe(key: SettingKey, place: Place): void {
    const { safest } = SETTINGS[key];
    if (safest !== undefined) this.entries.push({ ...place, key, value: safest });
  }

  report(severity: Problem['severity'], place: Place, message: string): void {
    this.problems.push({ source: place.source, line: place.line, severity, message });
  }
}

export function asWritten(key: SettingKey, value: unknown): Written {
  return SETTINGS[key].type.write?.(value) ?? (value as Written);
}
