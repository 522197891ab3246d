import type { LandMethod } from '../../domain/land-method.ts';
import { commitMessage } from '../../domain/naming.ts';
import type { Committer } from '../../git/committer.ts';
import { conflictingFiles, type Merger } from '../../git/merger.ts';
import { treeOf } from '../../git/refs.ts';
import { commitsOf, replay } from '../../git/replay.ts';
import type { ForkPoint } from '../radar/fork-point.ts';
import type { TaskWork } from './task-work.ts';

export type Source = TaskWork & ForkPoint;

export interface Tools {
  merger: Merger;
  committer: Committer;
  method: LandMethod;
}

/** Puts a task's own changes on top of `onto`. Whatever the method, the files are those of one three-way merge. */
export async function combine(
  tools: Tools,
  source: Source,
  onto: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const { merger, committer, method } = tools;
  const merge = await merger.merge({ base: source.start, ours: onto, theirs: source.tree });
  if (!merge.clean) return { conflicts: conflictingFiles(merge) };
  const { tree } = merge;
  if (tree === (await treeOf(merger.objects, onto))) return { commit: onto };
  const message = await messageOf(merger, source);
  if (method === 'squash') return { commit: await committer.commit({ tree, parents: [onto], message }) };

  // What cannot be copied commit by commit, such as the resolution of a conflict, follows as one.
  const copy = async (from: string, to: string): Promise<string> => {
    const copied = await replay(tools, source, from);
    return copied.tree === to ? copied.head : committer.commit({ tree: to, parents: [copied.head], message });
  };
  if (method === 'rebase') return { commit: await copy(onto, tree) };
  // The task's own commits are unsigned, and may stand on history that the branch is not to get.
  const signedOrOwn = (): string | Promise<string> => (committer.signs ? copy(source.start, source.tree) : source.head);
  const side = await (source.isOnBranch ? signedOrOwn() : copy(onto, tree));
  const merging = commitMessage({ taskId: source.task.id, subject: `Merge "${source.task.title}"`, summary: '' });
  return { commit: await committer.commit({ tree, parents: [onto, side], message: merging }) };
}

/** The task's title, and under it what its commits say. */
async function messageOf({ objects }: Merger, source: Source): Promise<string> {
  const { id, title } = source.task;
  const parts = (await commitsOf(objects, source)).map(({ message, task }, index) => {
    const [subject = '', ...rest] = message
      .replace(/^Skein-Task: .*$/m, '')
      .trim()
      .split('\n');
    const repeatsTitle = subject === title || (index === 0 && task === id);
    return [!repeatsTitle && `* ${subject}`, rest.join('\n').trim()].filter(Boolean).join('\n\n');
  });
  return commitMessage({ taskId: id, subject: title, summary: parts.filter(Boolean).join('\n\n') });
}
