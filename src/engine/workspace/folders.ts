import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { hasCode, SkeinError } from '../../domain/errors.ts';
import { look } from '../../git/plain-file.ts';
import { onDisk, parentsOf, type RawPath } from '../../git/raw-path.ts';
import { collect, type Output } from '../../system/collect.ts';
import { launch } from '../../system/launcher.ts';

// Whole trees are left to the system's tools: they are several times faster, and keep Node's four file threads free.

function runTool(argv: readonly string[], signal?: AbortSignal): Promise<Output> {
  const environment = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` };
  return collect(launch({ argv, cwd: '/', environment, tidy: true }), { signal });
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function listFolder(path: string): string[] {
  try {
    return readdirSync(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}

/** Follows no link. Rejects with the cause if anything is left. */
export async function removeTree(path: string): Promise<void> {
  if (!look(path) || (await runTool(['rm', '-rf', '--', path])).code === 0) return;
  await runTool(['find', path, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';']);
  const { stderr } = await runTool(['rm', '-rf', '--', path]);
  if (look(path)) throw new SkeinError('conflict', `Could not delete all of ${path}: ${stderr.split('\n', 1)[0]}`);
}

/** Shares blocks where the file system can, and never makes a hard link to the source. `target` must not exist. */
export async function cloneTree(source: string, target: string, signal: AbortSignal): Promise<void> {
  const flags = process.platform === 'darwin' ? ['-cRPp'] : ['-RP', '--preserve=mode,timestamps', '--reflink=auto'];
  if ((await runTool(['cp', ...flags, '--', source, target], signal)).code === 0) return;
  await removeTree(target);
  await cp(source, target, { recursive: true, verbatimSymlinks: true, filter: () => !signal.aborted });
  signal.throwIfAborted();
}

export async function measureTrees(paths: readonly string[]): Promise<number> {
  const present = paths.filter((path) => look(path));
  if (present.length === 0) return 0;
  // It exits with 1 when a file vanishes under it, and still prints the totals.
  const { stdout } = await runTool(['du', '-sk', '--', ...present]);
  return [...stdout.toString().matchAll(/^(\d+)\t/gm)].reduce((bytes, [, size]) => bytes + Number(size) * 1024, 0);
}

/** The first of the path's parents that is a link or a file, through which nothing may be reached. */
export function blockingParent(root: string, path: RawPath): RawPath | undefined {
  return parentsOf(path).find((parent) => look(onDisk(root, parent))?.isDirectory() === false);
}

/** Makes the folders above `path`, and says whether the way there is free of links and files. */
export function makeParents(root: string, path: RawPath): boolean {
  if (blockingParent(root, path) !== undefined) return false;
  mkdirSync(onDisk(root, parentsOf(path).at(-1) ?? ''), { recursive: true });
  return true;
}

/** Moves `path` from one root to the same place under another. It replaces nothing but an empty folder. */
export function movePath(path: RawPath, from: string, to: string): boolean {
  const [source, target] = [onDisk(from, path), onDisk(to, path)];
  if (blockingParent(from, path) !== undefined || !look(source) || !makeParents(to, path)) return false;
  const existing = look(target);
  if (existing && !(existing.isDirectory() && look(source)?.isDirectory() && readdirSync(target).length === 0))
    return false;
  renameSync(source, target);
  return true;
}
