import { SkeinError } from '../../domain/errors.ts';
import type { Base, TaskRecord } from '../../domain/task.ts';
import { BRANCH_PREFIX, resolveCommit, treeOf } from '../../git/refs.ts';
import { objectStore, type Repository } from '../../git/repository.ts';
import type { Core } from '../core.ts';
import { openTaskFiles } from '../history/task-files.ts';
import type { Project } from '../projects/project.ts';

/** All of a settled task's work, as a commit on its branch. */
export interface TaskWork {
  task: TaskRecord & { base: Base; branch: string };
  head: string;
  tree: string;
}

export async function repositoryOf(project: Project): Promise<Repository> {
  const repository = await project.repository();
  if (repository === null) throw new SkeinError('conflict', `${project.record.root} is not a git repository`);
  return repository;
}

export async function tipOf(repository: Repository, branch: string): Promise<string> {
  const tip = await resolveCommit(objectStore(repository), BRANCH_PREFIX + branch);
  if (tip === null) throw new SkeinError('conflict', `There is no branch ${branch}`);
  return tip;
}

/** Commits any edits by hand first. The caller holds the task's lock. */
export async function sealWork(core: Core, repository: Repository, id: string): Promise<TaskWork> {
  const git = objectStore(repository);
  const files = await openTaskFiles(core, id);
  const last = await files.workspaces.lastSnapshot(core.tasks.get(id));
  // A worktree that was put away may have held edits that only its snapshot has.
  if (last?.head && last.tree !== (await treeOf(git, last.head))) await files.bringOut();
  await files.settle('Edited by hand');
  const task = core.tasks.get(id);
  const { base, branch } = task;
  if (base === null || branch === null)
    throw new SkeinError('conflict', `Task ${id} ran in place, so it has no branch`);
  const head = await tipOf(repository, branch);
  return { task: { ...task, base, branch }, head, tree: await treeOf(git, head) };
}
