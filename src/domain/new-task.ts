import { freshStep } from './step-machine.ts';
import { TASK_FORMAT, type TaskRecord } from './task.ts';
import { NO_USAGE } from './usage.ts';

type Required = 'id' | 'project' | 'title' | 'prompt' | 'workflow' | 'plan' | 'backend' | 'sandbox' | 'folder';

export function newTask(chosen: Pick<TaskRecord, Required> & Partial<TaskRecord>, now: string): TaskRecord {
  const { id, project, title, prompt, workflow, plan, backend, sandbox, folder, ...optional } = chosen;
  return {
    format: TASK_FORMAT,
    id,
    version: 1,
    project,
    title,
    titledByUser: false,
    status: 'queued',
    reason: null,
    error: null,
    shelf: 'active',
    priority: 0,
    workflow,
    backend,
    attended: false,
    sandbox,
    unconfined: false,
    folder,
    branch: null,
    worktree: null,
    worktreeState: 'none',
    base: null,
    landed: null,
    tree: null,
    changes: null,
    port: null,
    usage: NO_USAGE,
    steps: plan.map(freshStep),
    requests: [],
    hold: null,
    turns: 0,
    pullRequest: null,
    issue: null,
    forkedFrom: null,
    createdAt: now,
    queuedAt: now,
    updatedAt: now,
    settledAt: null,
    prompt,
    images: [],
    plan,
    seed: null,
    turn: null,
    inbox: [],
    stopping: false,
    crashes: 0,
    wakeUps: 0,
    idempotencyKeys: [],
    ...optional,
  };
}
