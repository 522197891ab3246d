import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** The names that lead from `folder` down to `path`, or null if it lies outside. */
export function partsWithin(folder: string, path: string): string[] | null {
  const way = relative(folder, path);
  const parts = way.split(sep);
  return parts[0] === '..' || isAbsolute(way) ? null : parts;
}

/** Where a write to `path` would land, though it may not exist yet. Throws on a link that leads nowhere. */
export function landingPath(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(landingPath(dirname(path)), basename(path));
}
