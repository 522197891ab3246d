import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { hasCode } from '../domain/errors.ts';

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The path with every link followed, as far as it exists. */
export function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP')) throw error;
    return join(resolveLinks(dirname(path)), basename(path));
  }
}
