import { lstatSync, readlinkSync, renameSync, symlinkSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hasCode } from '../domain/errors.ts';

/** A name that no mount can hold in place: a link to `target`, or with null a name that must stay unused. */
export interface Post {
  path: string;
  target: string | null;
}

/** Undoes any change to the name as soon as it is made. Returns how to stop. */
export function standSentry(post: Post): () => void {
  const check = (): void => {
    try {
      putBack(post);
    } catch {
      // Something changed it again in the meantime, which brings another check.
    }
  };
  let watcher: FSWatcher | undefined;
  try {
    watcher = watch(dirname(post.path), { persistent: false }, (_, name) => name === basename(post.path) && check());
    watcher.on('error', check);
  } catch (error) {
    // With the system out of watches, the check at the end is what remains.
    if (!hasCode(error, 'ENOSPC', 'EMFILE')) throw error;
  }
  return () => {
    watcher?.close();
    check();
  };
}

/** What stands there instead is kept beside it, under a name that no program reads. */
export function putBack({ path, target }: Post): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isSymbolicLink() && readlinkSync(path) === target) return;
  if (found) renameSync(path, `${path}.set-aside-by-skein-${Date.now()}`);
  if (target !== null) symlinkSync(target, path);
}
