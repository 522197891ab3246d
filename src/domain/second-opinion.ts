import { freshStep } from './step-machine.ts';
import type { Message, StepState, TaskRecord } from './task.ts';
import type { AgentStep } from './workflow.ts';

// A second opinion is a read-only step that the user adds to a finished task. It is no part of the workflow: it gets
// none of the user's messages, and how it ends says nothing about the task.

/** Adds the step at the end, in place of an earlier one with its id. `material` is kept only until its turn ends. */
export function addSecondOpinion(task: TaskRecord, step: AgentStep, material: Message): TaskRecord {
  const { plan, steps } = without(task, ({ id, secondOpinion }) => secondOpinion === true && id === step.id);
  return {
    ...task,
    plan: [...plan, step],
    steps: [...steps, { ...freshStep(step), secondOpinion: true }],
    turn: { step: steps.length, brief: true, messages: [material], interrupted: false },
    statusBeforeReview: task.status,
  };
}

/** Of a task that has just settled: drops a second opinion that did not finish, and gives the status back. */
export function closeSecondOpinion(settled: TaskRecord): TaskRecord {
  const { statusBeforeReview: status, ...task } = settled;
  const isUnfinished = (step: StepState): boolean => step.secondOpinion === true && step.status !== 'passed';
  const unfinished = task.steps.find(isUnfinished);
  if (unfinished === undefined) return status === undefined || task.error !== null ? task : { ...task, status };
  const dropped = { ...task, ...without(task, isUnfinished), turn: null, requests: [] };
  if (status === undefined) return dropped;
  const reason = `${unfinished.name} ${task.error === null ? 'was stopped' : `failed: ${task.error}`}`;
  return { ...dropped, status, error: null, reason };
}

/** The workflow's steps as they were at a checkpoint, followed by the second opinions that the task has now. */
export function rewindSteps(task: TaskRecord, then: readonly StepState[]): StepState[] {
  return [...workflowSteps(then), ...task.steps.filter((step) => step.secondOpinion)];
}

export function workflowSteps(steps: readonly StepState[]): StepState[] {
  return steps.filter((step) => !step.secondOpinion);
}

export function workflowPlan(task: TaskRecord): TaskRecord['plan'] {
  return without(task, (step) => step.secondOpinion === true).plan;
}

function without(task: TaskRecord, isDropped: (step: StepState) => boolean): Pick<TaskRecord, 'plan' | 'steps'> {
  const isKept = (_: unknown, index: number): boolean => !isDropped(task.steps[index]!);
  return { plan: task.plan.filter(isKept), steps: task.steps.filter(isKept) };
}
