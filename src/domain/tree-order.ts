/** In the order of a file tree: folders first, then by name whatever its case. */
export function inTreeOrder<File extends { path: string }>(files: readonly File[]): File[] {
  const keyOf = (path: string): string =>
    path.replace(
      /([^/]+)(\/?)/g,
      (_, name: string, slash: string) => `${slash ? 0 : 1}${name.toLowerCase()}\0${name}\0`,
    );
  return files
    .map((file) => ({ file, key: keyOf(file.path) }))
    .toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ file }) => file);
}
