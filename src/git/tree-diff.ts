import { isUtf8 } from 'node:buffer';
import type { Diff, FileDiff, FileVersion } from '../domain/diff.ts';
import type { ChangeCount } from '../domain/task.ts';
import { selectGenerated } from './generated.ts';
import type { Git } from './git.ts';
import { readPatchSections, type PatchLimits } from './patch-sections.ts';
import { displayPath, type RawPath } from './raw-path.ts';

export const MAX_FILE_PATCH_BYTES = 256 * 1024;
export const MAX_TOTAL_PATCH_BYTES = 8 * 1024 * 1024;
/** For a file that is asked for by its path. */
const MAX_SINGLE_PATCH_BYTES = 32 * 1024 * 1024;
const MAX_RENAME_CANDIDATES = 2000;

const DIFF_TREE = ['diff-tree', '-r', '-M', `-l${MAX_RENAME_CANDIDATES}`, '--ignore-submodules=none'];
const PATCH = ['--patch', '--full-index', '--no-ext-diff', '--no-textconv'];
const STATUS_BY_LETTER: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface TreePair {
  from: string;
  to: string;
}

/** The two paths differ only for a rename. */
export interface FilePair {
  letter: string;
  oldPath: RawPath;
  path: RawPath;
  before: FileVersion | null;
  after: FileVersion | null;
}

type Counted = FilePair & Pick<FileDiff, 'additions' | 'deletions' | 'binary'>;

/** The files that differ, without the cost of comparing their lines. */
export async function listFilePairs(git: Git, { from, to }: TreePair): Promise<FilePair[]> {
  return from === to ? [] : readPairs(await git.records([...DIFF_TREE, '-z', '--raw', from, to])).pairs;
}

export async function countTreeChanges(git: Git, { from, to }: TreePair): Promise<ChangeCount> {
  return totalOf(from === to ? [] : await countFiles(git, [from, to]));
}

/** With `path`, only that file is listed and counted. With `binary`, the patch of a binary file holds its data. */
export async function diffTrees(git: Git, range: TreePair, path?: string, { binary = false } = {}): Promise<Diff> {
  const flags = binary ? [...PATCH, '--binary'] : PATCH;
  const files = await (path === undefined ? allFiles(git, range, flags) : oneFile(git, range, flags, path));
  return { files, total: totalOf(files), range: range.from === '' ? null : range };
}

async function allFiles(git: Git, { from, to }: TreePair, flags: readonly string[]): Promise<FileDiff[]> {
  const maxBytes = { file: MAX_FILE_PATCH_BYTES, total: MAX_TOTAL_PATCH_BYTES };
  return from === to ? [] : readFiles(git, [from, to], { flags, maxBytes });
}

async function oneFile(git: Git, range: TreePair, flags: readonly string[], path: string): Promise<FileDiff[]> {
  const pair = (await listFilePairs(git, range)).find((each) => displayPath(each.path) === path);
  if (pair === undefined) return [];
  // An argument cannot carry every byte that a name can, so each unusual one is matched by a wildcard.
  const patterns = [pair.oldPath, pair.path].map((raw) => raw.replace(/[^\w./-]/g, '?'));
  const files = await readFiles(git, [range.from, range.to, '--', ...patterns], {
    flags,
    maxBytes: { file: MAX_SINGLE_PATCH_BYTES, total: 2 * MAX_SINGLE_PATCH_BYTES },
  });
  return files.filter((file) => file.path === path);
}

async function readFiles(
  git: Git,
  scope: readonly [from: string, ...rest: string[]],
  { flags, maxBytes }: { flags: readonly string[]; maxBytes: PatchLimits },
): Promise<FileDiff[]> {
  const counting = countFiles(git, scope);
  const [counted, generated, sections] = await Promise.all([
    counting,
    // The old side decides, so that a change cannot fold itself away.
    counting.then((files) =>
      selectGenerated(
        git,
        scope[0],
        files.map(({ path }) => path),
      ),
    ),
    readPatchSections(git, [...DIFF_TREE, ...flags, ...scope], maxBytes),
  ]);
  let at = 0;
  return counted.map(({ letter, path, oldPath, ...facts }) => {
    // Git prints a change of type, such as from file to link, as a deletion and an addition.
    const own = sections.slice(at, (at += letter === 'T' ? 2 : 1));
    const bytes = own.every((section) => section !== null) ? Buffer.concat(own) : null;
    const encoding = bytes === null || isUtf8(bytes) ? 'utf8' : 'latin1';
    return {
      path: displayPath(path),
      oldPath: letter === 'R' ? displayPath(oldPath) : null,
      status: STATUS_BY_LETTER[letter] ?? 'modified',
      ...facts,
      generated: generated.has(path),
      patch: bytes?.toString(encoding) ?? null,
      encoding,
    };
  });
}

function totalOf(files: ReadonlyArray<Pick<FileDiff, 'additions' | 'deletions'>>): ChangeCount {
  const sum = (key: 'additions' | 'deletions'): number => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length, additions: sum('additions'), deletions: sum('deletions') };
}

async function countFiles(git: Git, scope: readonly string[]): Promise<Counted[]> {
  const { pairs, rest } = readPairs(await git.records([...DIFF_TREE, '-z', '--raw', '--numstat', ...scope]));
  let at = 0;
  return pairs.map((pair) => {
    const [added, deleted] = rest[at]!.split('\t');
    at += pair.letter === 'R' ? 3 : 1;
    const binary = added === '-';
    return { ...pair, binary, additions: binary ? 0 : Number(added), deletions: binary ? 0 : Number(deleted) };
  });
}

function readPairs(records: readonly string[]): { pairs: FilePair[]; rest: string[] } {
  const version = (mode = '', id = ''): FileVersion | null => (mode === '000000' ? null : { mode, id });
  const pairs: FilePair[] = [];
  let at = 0;
  while (records[at]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, status = ''] = records[at++]!.slice(1).split(' ');
    const letter = status.charAt(0);
    const oldPath = records[at++]!;
    const path = letter === 'R' ? records[at++]! : oldPath;
    pairs.push({ letter, oldPath, path, before: version(oldMode, oldId), after: version(newMode, newId) });
  }
  return { pairs, rest: records.slice(at) };
}
