import { objectStore } from '../../git/repository.ts';
import { listChanges } from '../../git/trees.ts';
import type { RunContext } from '../run/run-context.ts';
import { repositoryOf } from './task-work.ts';

/** A formatter or a generator may have rewritten files, and the next check must judge those that would land. */
export async function putBackAsCommitted({ files, project, task }: RunContext): Promise<void> {
  const [snapshot, { base }] = [await files.current(), task()];
  if (snapshot === null || base === null) return;
  const changes = await listChanges(objectStore(await repositoryOf(project)), snapshot.tree, base.commit);
  // New files stay: they are what a build leaves for the checks after it.
  const committed = changes.filter(({ after }) => after !== null);
  if (committed.length > 0) await files.workspace.swapFiles(committed);
}
