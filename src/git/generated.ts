import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Git } from './git.ts';
import { joinRecords, parentsOf, splitRecords, type RawPath } from './raw-path.ts';
import { inScratchFolder, stageSide, type TreeChange } from './trees.ts';

const GENERATED_NAME = new RegExp(
  String.raw`(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved)$` +
    String.raw`|\.(lock|min\.(js|css)|(js|css)\.map|pb\.(go|cc|h))$|_pb2\.pyi?$`,
);

/** Those of `paths` that a program wrote. `linguist-generated` in `tree` overrules the name, either way. */
export async function selectGenerated(git: Git, tree: string, paths: readonly RawPath[]): Promise<Set<RawPath>> {
  const declared = await declaredIn(git, tree, paths);
  return new Set(paths.filter((path) => declared.get(path) ?? GENERATED_NAME.test(path)));
}

async function declaredIn(git: Git, tree: string, paths: readonly RawPath[]): Promise<Map<RawPath, boolean>> {
  const declared = new Map<RawPath, boolean>();
  const attributeFiles = await findAttributeFiles(git, tree, paths);
  if (attributeFiles.length === 0) return declared;
  // Before git 2.40, attributes can be read from an index but not from a tree.
  const records = await inScratchFolder(tmpdir(), async (folder) => {
    const reader = git.with({ indexFile: join(folder, 'index') });
    await stageSide(reader, attributeFiles, 'after');
    const args = ['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'];
    return splitRecords(await reader.run(args, joinRecords(paths)));
  });
  for (let at = 0; at < records.length; at += 3) {
    const value = records[at + 2];
    if (value !== 'unspecified') declared.set(records[at]!, value === 'set' || value === 'true');
  }
  return declared;
}

async function findAttributeFiles(git: Git, tree: string, paths: readonly RawPath[]): Promise<TreeChange[]> {
  if (paths.length === 0) return [];
  const folders = [...new Set(paths.flatMap(parentsOf))].filter((folder) => !folder.includes('\n'));
  const candidates = ['.gitattributes', ...folders.map((folder) => `${folder}/.gitattributes`)];
  const names = Buffer.from(candidates.map((path) => `${tree}:${path}\n`).join(''), 'latin1');
  const answers = (await git.line(['cat-file', '--batch-check=%(objecttype) %(objectname)'], names)).split('\n');
  return candidates.flatMap((path, at) => {
    const [type, id = ''] = answers[at]?.split(' ') ?? [];
    return type === 'blob' ? { path, before: null, after: { mode: '100644', id } } : [];
  });
}
