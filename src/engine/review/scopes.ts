import type { Diff, DiffRange } from '../../domain/diff.ts';
import { SkeinError } from '../../domain/errors.ts';
import type { Scope, TaskCommit } from '../../domain/review.ts';
import { BRANCH_PREFIX, resolveCommit } from '../../git/refs.ts';
import { diffTrees } from '../../git/tree-diff.ts';
import { buildTree, listChanges } from '../../git/trees.ts';
import { NO_DIFF } from '../history/task-files.ts';
import type { Desk } from './desk.ts';

const MAX_COMMITS = 500;

export async function diffOf(desk: Desk, { path, ...scope }: Scope & { path?: string }): Promise<Diff> {
  const range = await rangeOf(desk, await desk.whole(), scope);
  return range ? diffTrees(await desk.git(), range, path) : NO_DIFF;
}

export async function rangeOf(desk: Desk, whole: DiffRange | null, scope: Scope): Promise<DiffRange | null> {
  if (scope.commit !== undefined && scope.sinceReview) {
    throw new SkeinError('invalid', 'Ask for a commit or for the changes since your review, not both');
  }
  if (scope.commit !== undefined) return rangeOfCommit(desk, scope.commit);
  const reviewed = scope.sinceReview ? desk.stored.read().reviewed : null;
  return whole && reviewed ? since(desk, reviewed.range, whole) : whole;
}

/** Leaves out files that the task has not touched, such as those that a newer base or the user's own work changed. */
async function since(desk: Desk, then: DiffRange, now: DiffRange): Promise<DiffRange> {
  const git = await desk.git();
  const changes = await listChanges(git, then.to, now.to);
  if (then.from === now.from || changes.length === 0) return { from: then.to, to: now.to };
  const touched = await Promise.all([then, now].map(({ from, to }) => listChanges(git, from, to)));
  const paths = new Set(touched.flat().map(({ path }) => path));
  const own = changes.filter(({ path }) => paths.has(path));
  return { from: await buildTree(git, desk.scratchFolder, { base: now.to, changes: own, side: 'before' }), to: now.to };
}

async function rangeOfCommit(desk: Desk, prefix: string): Promise<DiffRange> {
  const [commit, other] = (await commitsOf(desk)).filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (other) throw new SkeinError('invalid', `More than one commit of task ${desk.id} starts with ${prefix}`);
  if (!commit?.parent) throw new SkeinError('not_found', `Task ${desk.id} has no commit ${prefix}`);
  return { from: commit.parent, to: commit.id };
}

/** Oldest first. A task run in place has none. */
export async function commitsOf(desk: Desk): Promise<TaskCommit[]> {
  const { base, branch } = desk.task;
  if (base === null || branch === null) return [];
  const git = await desk.git();
  // A snapshot notes where the branch was before the work was committed, so it serves only once the branch is gone.
  const tip =
    (await resolveCommit(git, BRANCH_PREFIX + branch)) ?? (await desk.files.workspaces.lastSnapshot(desk.task))?.head;
  if (!tip) return [];
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%H%x00%P%x00%an%x00%ct%x00%s'];
  const scope = ['--first-parent', '--reverse', `--max-count=${MAX_COMMITS}`, `${base.commit}..${tip}`, '--'];
  const lines = (await git.line(['rev-list', ...format, ...scope])).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [id = '', parents = '', author = '', seconds = '', subject = ''] = line.split('\0');
    const at = new Date(Math.min(Number(seconds) * 1000 || 0, Date.now())).toISOString();
    return { id, parent: parents.split(' ')[0] ?? '', author, subject, at };
  });
}
