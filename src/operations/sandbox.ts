import { z } from 'zod';
import { Grant, GrantScope } from '../domain/sandbox.ts';
import { pageOf, TaskChangeRequest, wholePage } from '../domain/task-requests.ts';
import { Task, TaskId } from '../domain/task.ts';
import type { Engine } from '../engine/engine.ts';
import type { Project } from '../engine/projects/project.ts';
import { operation } from './operation.ts';
import { InProject } from './projects.ts';

const Holder = InProject.extend({ task: TaskId.optional().describe("This task's own grants, not its project's") });
const ScopedGrant = Grant.extend({ scope: GrantScope });

type Granting = typeof import('../engine/sandbox/granting.ts');
const granting = (): Promise<Granting> => import('../engine/sandbox/granting.ts');

async function projectOf(engine: Engine, { project, task }: z.infer<typeof Holder>): Promise<Project> {
  return task === undefined ? engine.projects.resolve(project) : engine.projects.get(engine.tasks.get(task).project);
}

export const SANDBOX_OPERATIONS = {
  'sandbox.grants': operation({
    summary: 'List what has been granted to a project, and with a task to that too',
    route: 'GET /sandbox/grants',
    input: Holder,
    output: pageOf(ScopedGrant),
    run: async (engine, holder) =>
      wholePage((await granting()).listGrants(engine, await projectOf(engine, holder), holder.task)),
  }),
  'sandbox.grant': operation({
    summary: "Open something in the sandbox of all of a project's tasks, from their next step on",
    route: 'POST /sandbox/grants',
    input: InProject.extend(Grant.shape),
    output: Grant,
    run: async (engine, { project, ...grant }) =>
      (await granting()).addGrant(engine, await engine.projects.resolve(project), grant),
  }),
  'sandbox.revoke': operation({
    summary: 'Take back a grant. A step that is running keeps the paths and ports that it has',
    route: 'POST /sandbox/revoke',
    input: Holder.extend(Grant.shape),
    output: Grant,
    run: async (engine, { kind, value, ...holder }) =>
      (await granting()).removeGrant(engine, await projectOf(engine, holder), { kind, value }, holder.task),
  }),
  'tasks.grant': operation({
    summary: 'Grant what the sandbox denied a task, to it or to its project, and have it try again',
    route: 'POST /tasks/:id/grants',
    input: TaskChangeRequest.extend(ScopedGrant.shape),
    output: Task,
    run: async (engine, input) => (await granting()).grantAndRetry(engine, input),
  }),
};
