import type { TaskRecord, TaskSummary } from './task.ts';

export type After = NonNullable<TaskRecord['after']>;

/** How a reason starts when only a person can end the wait. */
export const HELD = 'Held:';

type Parent = Pick<TaskSummary, 'id' | 'status' | 'shelf' | 'landed' | 'tree'>;

/** Whether all of its work is on a branch of the user's. */
export function hasLanded({ landed, tree }: Pick<Parent, 'landed' | 'tree'>): boolean {
  return landed !== null && landed.tree === tree;
}

/** What a task that comes after `parent` is waiting for, or null if it can build on it now. */
export function waitFor(after: Pick<After, 'task' | 'landed'>, parent: Parent | null): string | null {
  const way = 'or free this task with "skein tasks after"';
  if (parent === null) return `${HELD} task ${after.task} is gone. Free this task with "skein tasks after"`;
  if (hasLanded(parent)) return null;
  if (parent.shelf === 'trash') return `${HELD} task ${parent.id} is in the trash. Restore it, ${way}`;
  if (parent.status === 'failed' || parent.status === 'cancelled') {
    return `${HELD} task ${parent.id} ${parent.status === 'failed' ? 'failed' : 'was cancelled'}. Continue it, ${way}`;
  }
  if (after.landed) return `Waiting for task ${parent.id} to land`;
  return parent.status === 'review' || parent.status === 'done' ? null : `Waiting for task ${parent.id} to finish`;
}
