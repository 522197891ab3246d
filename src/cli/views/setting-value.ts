import { asText } from '../terminal/text.ts';

/** Text stands bare, so that `$(skein config get …)` gives the value itself. */
export function settingValue(value: unknown): string {
  return asText(typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value));
}
