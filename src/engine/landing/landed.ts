import { SkeinError } from '../../domain/errors.ts';
import { readyEntries, shortCommit } from '../../domain/landing-rules.ts';
import type { Landing } from '../../domain/landing.ts';
import type { Change } from '../../domain/task-machine.ts';
import type { Landed } from '../../domain/task.ts';
import type { Git } from '../../git/git.ts';
import { isAncestor } from '../../git/refs.ts';
import type { Core } from '../core.ts';

/** Says that a task's work is on a branch of the user's. One that was in review is done. Harmless to repeat. */
function markLanded({ tasks }: Core, id: string, landed: Landed): void {
  const task = tasks.get(id);
  if (task.landed?.landing === landed.landing) return;
  const reason = `Landed on ${landed.ref} as ${shortCommit(landed.commit)}`;
  const isFinished = task.status === 'review' || task.status === 'done';
  const finishing: Change[] = [
    { type: 'settled', status: 'done' },
    { type: 'noted', facts: { reason, tree: landed.tree } },
  ];
  tasks.record(id, { type: 'notice', level: 'info', text: `${reason}.` });
  tasks.change(id, { type: 'noted', facts: { landed } }, ...(isFinished ? finishing : []));
}

/** A task that has been updated onto its own landing has that work in its base, so an undo would leave it in no diff. */
export async function requireWorkKept({ tasks }: Core, git: Git, landing: Landing): Promise<void> {
  for (const { task: id, commit } of readyEntries(landing)) {
    if (commit === null || commit === landing.from || tasks.store.locate(id) === undefined) continue;
    const { base, shelf } = tasks.get(id);
    if (shelf === 'trash' || base === null || !(await isAncestor(git, commit, base.commit))) continue;
    throw new SkeinError(
      'conflict',
      `Task ${id} has been updated onto this landing, so an undo would drop its work. First rewind it to before that: skein tasks checkpoints ${id}`,
    );
  }
}

/** Makes the tasks of a landing agree with whether the branch holds it. */
export function markTasks(core: Core, landing: Landing, { isLanded }: { isLanded: boolean }): void {
  const { tasks } = core;
  for (const { task: id, work, commit, before } of readyEntries(landing)) {
    if (!work || !commit || !before || tasks.store.locate(id) === undefined) continue;
    if (isLanded) markLanded(core, id, { landing: landing.id, ref: landing.ref, commit, ...work });
    else if (tasks.get(id).landed?.landing === landing.id) {
      const status = before.status === 'review' ? 'review' : 'done';
      const reopening: Change[] = tasks.get(id).status === 'done' ? [{ type: 'settled', status }] : [];
      tasks.record(id, { type: 'notice', level: 'info', text: `Its landing on ${landing.ref} was undone.` });
      tasks.change(id, { type: 'noted', facts: { landed: before.landed } }, ...reopening);
    }
  }
}
