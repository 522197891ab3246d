import { shownBy, type Shown } from '../../domain/spend-words.ts';
import { resolveSettings } from '../../kit/settings/resolve.ts';
import type { Environment } from '../../system/child.ts';
import type { Core } from '../core.ts';

/** A page has no shell of its own, so it follows the latest project's. */
export function shownTo({ home, projects }: Core, shell: Environment | undefined): Shown {
  const environment = shell ?? projects.list()[0]?.shell.variables ?? process.env;
  return shownBy(resolveSettings({ home: home.path, environment }).settings);
}
