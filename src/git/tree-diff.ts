import { text } from 'node:stream/consumers';
import type { Diff, FileDiff } from '../domain/diff.ts';
import type { ChangeCount } from '../domain/task.ts';
import { readLines } from '../system/read-lines.ts';
import { gitFailure, type Git } from './git.ts';
import { displayPath, type RawPath } from './raw-path.ts';

export const MAX_FILE_PATCH_BYTES = 256 * 1024;
export const MAX_TOTAL_PATCH_BYTES = 8 * 1024 * 1024;
/** For a file that is asked for by its path. */
const MAX_SINGLE_PATCH_BYTES = 32 * 1024 * 1024;
const MAX_RENAME_CANDIDATES = 2000;

const DIFF_TREE = ['diff-tree', '-r', '-M', `-l${MAX_RENAME_CANDIDATES}`, '--ignore-submodules=none'];
const STATUS_BY_LETTER: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface TreePair {
  from: string;
  to: string;
}

interface Listed {
  file: FileDiff;
  rawPaths: RawPath[];
  /** Git prints a change of type, such as from file to link, as a deletion and an addition. */
  sections: number;
}

export async function countTreeChanges(git: Git, { from, to }: TreePair): Promise<ChangeCount> {
  return totalOf(await listFiles(git, [from, to]));
}

/** With `path`, only that file is listed and counted. */
export async function diffTrees(git: Git, { from, to }: TreePair, path?: string): Promise<Diff> {
  let listed = await listFiles(git, [from, to]);
  if (path === undefined) {
    await fillPatches(git, [from, to], listed, { file: MAX_FILE_PATCH_BYTES, total: MAX_TOTAL_PATCH_BYTES });
  } else {
    const isWanted = ({ file }: Listed): boolean => file.path === path;
    // An argument cannot carry every byte that a name can, so each unusual one is matched by a wildcard.
    const patterns = listed.find(isWanted)?.rawPaths.map((raw) => raw.replace(/[^\w./-]/g, '?'));
    const range = [from, to, '--', ...(patterns ?? [])];
    listed = patterns ? await listFiles(git, range) : [];
    await fillPatches(git, range, listed, { file: MAX_SINGLE_PATCH_BYTES, total: 2 * MAX_SINGLE_PATCH_BYTES });
    listed = listed.filter(isWanted);
  }
  return { files: listed.map(({ file }) => file), total: totalOf(listed) };
}

function totalOf(listed: readonly Listed[]): ChangeCount {
  const sum = (key: 'additions' | 'deletions'): number => listed.reduce((total, { file }) => total + file[key], 0);
  return { files: listed.length, additions: sum('additions'), deletions: sum('deletions') };
}

async function listFiles(git: Git, range: readonly string[]): Promise<Listed[]> {
  if (range[0] === range[1]) return [];
  const records = await git.records([...DIFF_TREE, '-z', '--raw', '--numstat', ...range]);
  const named: Array<{ letter: string; rawPaths: RawPath[] }> = [];
  let at = 0;
  while (records[at]?.startsWith(':')) {
    const letter = records[at++]!.split(' ')[4]!.charAt(0);
    named.push({ letter, rawPaths: records.slice(at, (at += letter === 'R' ? 2 : 1)) });
  }
  return named.map(({ letter, rawPaths }) => {
    const [added, deleted] = records[at]!.split('\t');
    at += letter === 'R' ? 3 : 1;
    const binary = added === '-';
    const file: FileDiff = {
      path: displayPath(rawPaths.at(-1)!),
      oldPath: letter === 'R' ? displayPath(rawPaths[0]!) : null,
      status: STATUS_BY_LETTER[letter] ?? 'modified',
      additions: binary ? 0 : Number(added),
      deletions: binary ? 0 : Number(deleted),
      binary,
      patch: null,
    };
    return { file, rawPaths, sections: letter === 'T' ? 2 : 1 };
  });
}

/** Streams the patch, so that memory holds no more than the limits however large the change is. */
async function fillPatches(
  git: Git,
  range: readonly string[],
  listed: readonly Listed[],
  maxBytes: { file: number; total: number },
): Promise<void> {
  if (listed.length === 0) return;
  const owners = listed.flatMap(({ file, sections }) => Array.from({ length: sections }, () => file)).values();
  let bytesLeft = maxBytes.total;
  let current: { file: FileDiff; patch: string | null; bytes: number } | undefined;
  const finishFile = (): void => {
    if (!current?.patch) return;
    current.file.patch = current.patch;
    bytesLeft -= current.bytes;
  };
  const append = (line: string, bytes: number): void => {
    if (!current || current.patch === null) return;
    current.bytes += bytes + 1;
    current.patch = current.bytes > Math.min(maxBytes.file, bytesLeft) ? null : `${current.patch}${line}\n`;
  };
  const onLine = (line: string): void => {
    const file = line.startsWith('diff --git ') ? owners.next().value : undefined;
    if (file && file !== current?.file) {
      finishFile();
      current = { file, patch: '', bytes: 0 };
    }
    append(line, Buffer.byteLength(line));
  };

  const args = [...DIFF_TREE, '--patch', '--full-index', '--no-ext-diff', '--no-textconv', ...range];
  const child = git.start(args);
  child.stdin.end();
  const reading = readLines(child.stdout, { onLine, onOversized: (bytes) => append('', bytes) });
  const [exit, stderr] = await Promise.all([child.exited, text(child.stderr), reading]);
  if (exit.code !== 0) throw gitFailure(args, { ...exit, stderr });
  finishFile();
}
