import { DEMO_BACKEND_ID, findBackend } from '../backends/registry.ts';
import type { NewTask } from '../domain/task-requests.ts';
import type { TaskRecord } from '../domain/task.ts';
import type { AgentStep, Step } from '../domain/workflow.ts';
import type { Settings } from '../kit/settings/table.ts';
import { DEFAULT_WORKFLOW_NAME } from '../kit/workflows/catalog.ts';
import type { ProjectKit } from './projects/project-kit.ts';

type Plan = Pick<TaskRecord, 'workflow' | 'backend' | 'plan'>;

/** null leaves the choice to the agent's own settings. */
export function modelFor(
  { models, modelsLocked }: Settings,
  backend: string,
  wanted: string | null | undefined,
): string | null {
  return modelsLocked ? null : (wanted ?? models[backend] ?? null);
}

/** The workflow with each agent step's route filled in, so that no later change of a file alters the task. */
export async function choosePlan(
  kit: ProjectKit,
  wanted: NewTask,
  defaultBackend: () => Promise<string>,
): Promise<Plan> {
  const { settings } = kit;
  const name = wanted.workflow ?? settings.workflow ?? DEFAULT_WORKFLOW_NAME;
  const named = await kit.workflow(name);
  const agents = named.steps.filter((step) => step.kind === 'agent');
  const chosen = wanted.backend === undefined ? null : findBackend(wanted.backend.toLowerCase()).id;
  const needsDefault = agents.some((step) => step.backend === null);
  const backend = settings.dryRun
    ? DEMO_BACKEND_ID
    : (chosen ?? (needsDefault ? await defaultBackend() : agents[0]?.backend));
  if (!backend) return { workflow: named.name, backend: 'none', plan: named.steps };
  const workflow = (named.file === null && name === DEFAULT_WORKFLOW_NAME && findBackend(backend).ownWorkflow) || named;

  const route = (step: AgentStep): AgentStep => {
    const own = findBackend((!settings.dryRun && step.backend) || backend).id;
    // A model's name means something only to the backend that it was chosen for.
    const ofStep = own === (step.backend ?? own) ? step : null;
    const ofTask = own === backend ? wanted : null;
    const model = modelFor(settings, own, ofStep?.model ?? ofTask?.model);
    return { ...step, backend: own, model, effort: ofStep?.effort ?? ofTask?.effort ?? null };
  };
  return {
    workflow: workflow.name,
    backend,
    plan: workflow.steps.map((step): Step => (step.kind === 'agent' ? route(step) : step)),
  };
}
