import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

export function isNewerThan(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) > 0;
}
