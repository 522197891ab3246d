export interface TreeRow {
  path: string;
  /** Folders that hold nothing but one another share a row, as in `src/main/java`. */
  name: string;
  depth: number;
  isFolder: boolean;
}

/** `paths` are in the order of the tree. */
export function treeRows(paths: readonly string[], isOpen: (folder: string) => boolean): TreeRow[] {
  const rows: TreeRow[] = [];
  function add(from: number, to: number, prefix: string, depth: number): void {
    for (let at = from; at < to;) {
      const first = paths[at]!;
      const folderAfter = (known: string): string => first.slice(0, first.indexOf('/', known.length) + 1);
      let folder = folderAfter(prefix);
      if (folder === '') {
        rows.push({ path: first, name: first.slice(prefix.length), depth, isFolder: false });
        at++;
        continue;
      }
      const start = at;
      while (at < to && paths[at]!.startsWith(folder)) at++;
      while (folderAfter(folder) !== '' && paths[at - 1]!.startsWith(folderAfter(folder))) folder = folderAfter(folder);
      rows.push({ path: folder, name: folder.slice(prefix.length, -1), depth, isFolder: true });
      if (isOpen(folder)) add(start, at, folder, depth + 1);
    }
  }
  add(0, paths.length, '', 0);
  return rows;
}

/** Those whose path holds every word of the filter. */
export function matching<File extends { path: string }>(files: readonly File[], filter: string): readonly File[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return files;
  return files.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
}
