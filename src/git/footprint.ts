import { parentsOf, type RawPath } from './raw-path.ts';
import type { TreeChange } from './trees.ts';

/** The places where a change could collide with another. */
export interface Footprint {
  files: ReadonlySet<RawPath>;
  folders: ReadonlySet<RawPath>;
  /** Git follows a renamed folder, so a file that one side adds where the other has removed some may conflict. */
  addedIn: ReadonlySet<RawPath>;
  removedIn: ReadonlySet<RawPath>;
}

export function footprintOf(changes: readonly TreeChange[]): Footprint {
  const foldersOf = (some: readonly TreeChange[]): Set<RawPath> => new Set(some.flatMap(({ path }) => parentsOf(path)));
  return {
    files: new Set(changes.map(({ path }) => path)),
    folders: foldersOf(changes),
    addedIn: foldersOf(changes.filter(({ before }) => before === null)),
    removedIn: foldersOf(changes.filter(({ after }) => after === null)),
  };
}

/** When this is false, the two merge cleanly and git need not be asked. */
export function mayConflict(a: Footprint, b: Footprint): boolean {
  const meets = (one: Footprint, other: Footprint): boolean =>
    overlap(one.files, other.folders) || overlap(one.addedIn, other.removedIn);
  return overlap(a.files, b.files) || meets(a, b) || meets(b, a);
}

function overlap(a: ReadonlySet<RawPath>, b: ReadonlySet<RawPath>): boolean {
  return a.size > b.size ? overlap(b, a) : a.values().some((path) => b.has(path));
}
