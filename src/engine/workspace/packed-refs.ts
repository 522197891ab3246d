import { existsSync, mkdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { look, replaceFile } from '../../git/plain-file.ts';

const PACKED_REFS = 'packed-refs';
/** Git follows this many links to find where a file's lock belongs; the kernel follows 40 to read it. */
const LINKS_FOLLOWED_FOR_A_LOCK = 5;

/**
 * Gives a stand-in git directory its `packed-refs`, and returns how to stop keeping that current.
 *
 * The agent must read the live file, or its branch vanishes when the user packs refs. It must be able to lock the file,
 * as deleting any ref does, but not to rewrite it, or it would pack its branch into the stand-in and lose it. So the
 * file is reached by a chain of links too long for the lock to follow, and the name of its draft is taken.
 */
export function sharePackedRefs(standIn: string, real: { outside: string; inside: string }): () => void {
  let end = join(standIn, PACKED_REFS);
  for (let link = 1; link <= LINKS_FOLLOWED_FOR_A_LOCK; link++) {
    symlinkSync(`${PACKED_REFS}.${link}`, end);
    end = join(standIn, `${PACKED_REFS}.${link}`);
  }
  mkdirSync(`${end}.new`);
  if (look(join(real.outside, 'logs', 'refs', 'stash'))) return mirrorWithoutStash(real.outside, end);
  symlinkSync(join(real.inside, PACKED_REFS), end);
  return () => {};
}

/** A packed `refs/stash` of the user's would show through the task's own, and fail every `git stash`. */
function mirrorWithoutStash(commonDir: string, mirror: string): () => void {
  const source = join(commonDir, PACKED_REFS);
  const copy = (): void => {
    const packed = existsSync(source) ? readFileSync(source, 'latin1') : '';
    replaceFile(mirror, Buffer.from(packed.replace(/^\w+ refs\/stash\n/m, ''), 'latin1'));
  };
  copy();
  const watcher = watch(commonDir, { persistent: false }, (_, name) => {
    try {
      if (name === PACKED_REFS) copy();
    } catch {
      // The agent goes on with the older copy, and its next launch gets a new one.
    }
  });
  watcher.on('error', () => watcher.close());
  return () => watcher.close();
}
