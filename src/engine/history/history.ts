import { messageOf, SkeinError } from '../../domain/errors.ts';
import { firstLine } from '../../domain/naming.ts';
import type { Checkpoint } from '../../domain/reports.ts';
import type { TaskChangeRequest } from '../../domain/task-requests.ts';
import type { Base, StepState, Task, TaskRecord } from '../../domain/task.ts';
import { findBackend } from '../../backends/registry.ts';
import type { Core } from '../core.ts';
import { carryOut, requireOutOfTrash, requireSettled } from '../tasks/change-request.ts';
import type { Snapshot } from '../workspace/workspace.ts';
import { openTaskFiles } from './task-files.ts';
import { Timeline, type StoredCheckpoint } from './timeline.ts';

/** A look that takes longer reaches clients through the event stream. */
const LOOK_WAIT_MS = 1000;

/** Looking back at a task, and going back. */
export class History {
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  /** A green check goes stale when a file changes, by hand too, so a task that has one is looked at first. */
  async freshView(id: string): Promise<Task> {
    const { tasks, log } = this.#core;
    const { status, steps, worktreeState } = tasks.view(id);
    if (status !== 'running' && worktreeState !== 'stowed' && steps.some(({ tree }) => tree !== null)) {
      const looked = openTaskFiles(this.#core, id, AbortSignal.timeout(LOOK_WAIT_MS)).then((files) => files.look());
      await looked.catch((error: unknown) => log('debug', `Task ${id}: ${messageOf(error)}`));
    }
    return tasks.view(id);
  }

  checkpoints(id: string): Checkpoint[] {
    const { checkpoints } = new Timeline(this.#core.tasks.folder(id).checkpoints);
    return checkpoints.map(({ turn, step, summary, at }) => ({
      turn,
      step,
      summary: firstLine(summary.replace(/^#+ /, '')),
      at,
    }));
  }

  rewind(request: TaskChangeRequest & { turn: number }): Promise<Task> {
    const { tasks } = this.#core;
    const { id, turn } = request;
    return carryOut(this.#core, request, async (task, commit) => {
      requireSettled(task, 'rewind');
      requireOutOfTrash(task);
      requireFolderFree(tasks.unsettled(), task);
      const target = checkpointOf(this.#core, id, turn);
      const files = await openTaskFiles(this.#core, id);
      await files.bringOut();
      await files.checkpoint({ step: null, summary: `Before the rewind to checkpoint ${turn}` });
      const undo = tasks.get(id).turns;
      await files.rewind(turn);
      tasks.folder(id).replaceNotes(target.notes);
      if (target.base && target.base.commit !== task.base?.commit) await noteBase(this.#core, id, target.base);

      const steps = target.steps.map((step) => asOf(step, { ownsSession: target.step === null }));
      const { branch, changes } = tasks.get(id);
      const finished = target.status === 'done' || branch === null || !changes?.files ? 'done' : 'review';
      const status = steps.every((step) => step.status === 'passed') ? finished : 'cancelled';
      const reason = `Rewound to checkpoint ${turn}. Rewind to ${undo} to undo that`;
      commit(
        [
          { type: 'settled', status },
          { type: 'rewound', steps, reason },
        ],
        [{ type: 'rewind', turn }],
      );
    });
  }
}

/** A task's diff starts at its base, so it is counted again. */
export async function noteBase(core: Core, id: string, base: Base): Promise<void> {
  core.tasks.change(id, { type: 'noted', facts: { base, tree: null } });
  await (await openTaskFiles(core, id)).look();
}

export function checkpointOf(
  { tasks }: Core,
  id: string,
  turn: number,
): StoredCheckpoint & { snapshot: Snapshot; notes: string } {
  const timeline = new Timeline(tasks.folder(id).checkpoints);
  const found = timeline.checkpoints.find((checkpoint) => checkpoint.turn === turn);
  if (found === undefined) throw new SkeinError('not_found', `Task ${id} has no checkpoint ${turn}`);
  const { snapshot } = found;
  if (snapshot === null)
    throw new SkeinError('conflict', `Task ${id} ran in a folder without git, so no files were kept`);
  return { ...found, snapshot, notes: timeline.notesAt(turn) };
}

/**
 * A step as it was at a checkpoint, its conversation going on from that point as a copy. Where that cannot be, a new
 * session takes over, unless the checkpoint was the end of this task's own.
 */
export function asOf(step: StepState, { ownsSession }: { ownsSession: boolean }): StepState {
  const status = step.status === 'passed' ? 'passed' : 'pending';
  const { session, bookmark, backend } = step;
  if (ownsSession && step.status !== 'passed') return { ...step, status };
  const canFork = session !== null && bookmark !== null && backend !== null && findBackend(backend).can.fork;
  return { ...step, status, session: canFork ? { id: session.id, forkAt: bookmark } : null };
}

export function requireFolderFree(unsettled: readonly TaskRecord[], task: TaskRecord): void {
  if (task.worktree !== null) return;
  const other = unsettled.find(
    ({ worktree, folder, status }) => worktree === null && folder === task.folder && status === 'running',
  );
  if (other)
    throw new SkeinError('conflict', `Task ${other.id} is working in the same folder. Try again once it has ended.`);
}
