import type { Commit } from '../domain/checkout.ts';
import type { Committer } from './committer.ts';
import type { Git } from './git.ts';
import { readLog } from './log.ts';
import type { Merger } from './merger.ts';
import { treeOf } from './refs.ts';

const MAX_REPLAYED_COMMITS = 500;

export interface Range {
  start: string;
  head: string;
}

/** Oldest first, without merges. */
export async function commitsOf(git: Git, { start, head }: Range): Promise<Commit[]> {
  const all = await readLog(git, ['--no-merges', '--topo-order', '--reverse', head, `^${start}`, '--']);
  return all.slice(0, MAX_REPLAYED_COMMITS);
}

/** Copies the commits of a range onto `onto`, up to the first that conflicts. Those that add nothing are dropped. */
export async function replay(
  { merger, committer }: { merger: Merger; committer: Committer },
  range: Range,
  onto: string,
): Promise<{ head: string; tree: string }> {
  let done = { head: onto, tree: await treeOf(merger.objects, onto) };
  for (const { id, parents, author, message } of await commitsOf(merger.objects, range)) {
    const merge =
      parents[0] === undefined ? null : await merger.merge({ base: parents[0], ours: done.tree, theirs: id });
    if (!merge?.clean) break;
    const { tree } = merge;
    if (tree !== done.tree)
      done = { tree, head: await committer.commit({ tree, parents: [done.head], message, author }) };
  }
  return done;
}
