import type { TaskRecord } from './task.ts';

type Progress = Pick<TaskRecord, 'steps' | 'turn' | 'inbox'>;

/** The index of the step to run now, or null when the workflow is through. */
export function nextStep({ steps, turn }: Progress): number | null {
  const index = turn?.step ?? steps.findIndex((step) => step.status !== 'passed');
  return index === -1 ? null : index;
}

/**
 * The agent step that a message of the user's is for: one that is to run again, else the last that changed a file,
 * else the last that ran. null while no agent has run, since the first one will take the message with its prompt.
 */
export function addressee({ steps }: Pick<TaskRecord, 'steps'>): number | null {
  const ran = [...steps.entries()].filter(([, step]) => step.kind === 'agent' && step.runs > 0 && !step.secondOpinion);
  const chosen =
    ran.find(([, step]) => step.status !== 'passed') ?? ran.findLast(([, step]) => step.edited) ?? ran.at(-1);
  return chosen?.[0] ?? null;
}

/**
 * The checks that judge what this agent step does: all later ones, or failing that the nearest earlier ones. Checks
 * ahead of every agent step prepare the work rather than judge it.
 */
export function checksJudging({ steps }: Pick<TaskRecord, 'steps'>, agentStep: number): number[] {
  const firstAgent = steps.findIndex((step) => step.kind === 'agent');
  const checks = [...steps.keys()].filter((index) => index > firstAgent && steps[index]?.kind === 'check');
  const later = checks.filter((index) => index > agentStep);
  if (later.length > 0) return later;
  const last = checks.at(-1) ?? -1;
  const agentBefore = steps.findLastIndex((step, index) => index < last && step.kind === 'agent');
  return checks.filter((index) => index > agentBefore);
}
