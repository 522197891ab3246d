import { readdirSync } from 'node:fs';
import { look } from '../../git/plain-file.ts';
import { onDisk, type RawPath } from '../../git/raw-path.ts';
import { SUBMODULE_MODE, type TreeChange } from '../../git/trees.ts';
import { fairShare } from '../../system/fair-share.ts';
import { blockingParent } from './folders.ts';

/** What no snapshot holds, such as an ignored file, and git would overwrite without a word to apply `changes`. */
export async function findObstacles(root: string, changes: readonly TreeChange[]): Promise<Set<RawPath>> {
  const captured = new Set(
    changes.filter(({ before }) => before && before.mode !== SUBMODULE_MODE).map(({ path }) => path),
  );
  const holdsMore = (path: RawPath): boolean => {
    const stats = captured.has(path) ? null : look(onDisk(root, path));
    if (!stats?.isDirectory()) return stats !== null;
    return readdirSync(onDisk(root, path), 'latin1').some((name) => holdsMore(`${path}/${name}`));
  };
  const obstacles = new Set<RawPath>();
  for (const { path, before, after } of changes) {
    const createsFile = after !== null && after.mode !== SUBMODULE_MODE && (before === null || !captured.has(path));
    if (!createsFile) continue;
    await fairShare();
    const inTheWay = blockingParent(root, path) ?? path;
    if (holdsMore(inTheWay)) obstacles.add(inTheWay);
  }
  return obstacles;
}
