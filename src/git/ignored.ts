import type { Git } from './git.ts';
import { joinRecords, splitRecords, type RawPath } from './raw-path.ts';

/** Those of `paths` that git's working tree ignores and its index does not track. */
export async function selectIgnored(git: Git, paths: readonly RawPath[]): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a leading colon from being read as pathspec magic.
  const output = await git.find(['check-ignore', '-z', '--stdin'], joinRecords(paths.map((path) => `./${path}`)));
  return new Set(output === null ? [] : splitRecords(output).map((path) => path.slice('./'.length)));
}
