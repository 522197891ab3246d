import { SkeinError } from '../../domain/errors.ts';
import type { TaskEvent } from '../../domain/event.ts';
import type { Change } from '../../domain/task-machine.ts';
import type { TaskChangeRequest } from '../../domain/task-requests.ts';
import { isSettled } from '../../domain/task-status.ts';
import type { Task, TaskRecord } from '../../domain/task.ts';
import type { Core } from '../core.ts';

/** Stores the changes together with the request's idempotency key. */
export type Commit = (changes: readonly Change[], events?: readonly TaskEvent[]) => TaskRecord;

/** Carries out a user's request: once for each key, on the version they saw, and on disk before they are told. */
export async function carryOut(
  { tasks, locks }: Core,
  { id, expectedVersion, idempotencyKey: key }: TaskChangeRequest,
  work: (task: TaskRecord, commit: Commit) => unknown,
): Promise<Task> {
  await locks.run(id, async () => {
    const task = tasks.view(id);
    if (key !== undefined && task.idempotencyKeys.includes(key)) return;
    requireVersion(task, expectedVersion);
    const keyed: Change[] = key === undefined ? [] : [{ type: 'keyed', key }];
    await work(tasks.get(id), (changes, events) => tasks.request(id, [...changes, ...keyed], events));
  });
  await tasks.folder(id).syncToDisk();
  return tasks.view(id);
}

export function requireSettled({ id, status }: TaskRecord, action: string): void {
  if (!isSettled(status))
    throw new SkeinError('conflict', `Task ${id} is ${status}. Cancel it before you ${action} it.`);
}

export function requireOutOfTrash({ id, shelf }: TaskRecord): void {
  if (shelf === 'trash')
    throw new SkeinError('conflict', `Task ${id} is in the trash. Run "skein tasks restore ${id}".`);
}

export function requireVersion({ id, version }: TaskRecord, expected: number | undefined): void {
  if (expected === undefined || expected === version) return;
  throw new SkeinError('conflict', `Task ${id} has changed: it is at version ${version}, not ${expected}`);
}
