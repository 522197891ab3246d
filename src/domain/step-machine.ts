import { addressee, checksJudging } from './next-step.ts';
import { answerAsMessage } from './prompts.ts';
import type { Message, StepState, TaskRecord } from './task.ts';
import { withRoutes, type Step } from './workflow.ts';
import type { Route } from './route.ts';

export interface CheckOutcome {
  /** null when it was killed or ran out of time. */
  exitCode: number | null;
  tree: string | null;
  /** What to tell the agent, should the failure go back to one. */
  feedback: Message;
}

export function freshStep(step: Step): StepState {
  const route = step.kind === 'agent' ? step : { backend: null, model: null };
  return {
    id: step.id,
    name: step.name,
    kind: step.kind,
    status: 'pending',
    backend: route.backend,
    model: route.model,
    account: null,
    runs: 0,
    retries: 0,
    session: null,
    bookmark: null,
    edited: false,
    tree: null,
    exitCode: null,
    verdict: null,
  };
}

export function withStep(task: TaskRecord, index: number, fields: Partial<StepState>): TaskRecord {
  return { ...task, steps: task.steps.map((step, at) => (at === index ? { ...step, ...fields } : step)) };
}

export function startStep(task: TaskRecord, index: number): TaskRecord {
  const step = task.steps[index];
  if (step === undefined) return task;
  const started = withStep(task, index, { status: 'running', runs: step.runs + 1, exitCode: null });
  if (step.kind === 'check') return started;

  const isRepair = step.session !== null && task.inbox.some((message) => message.from === 'skein');
  const turn = task.turn ?? { step: index, brief: !isRepair, messages: [], interrupted: false };
  // An answer whose asker is gone, after a restart or a turn that ended on a question, arrives as a message.
  const answers = task.requests.flatMap(({ id, ask, answer }) => (answer ? answerAsMessage(id, ask, answer) : []));
  const left = step.secondOpinion ? task.inbox.filter(({ from }) => from === 'user') : [];
  const taken = task.inbox.filter((message) => !left.includes(message));
  return {
    ...started,
    turn: { ...turn, messages: [...turn.messages, ...answers, ...taken] },
    inbox: left,
    requests: task.requests.filter(({ answer }) => answer === null),
  };
}

export function endCheck(task: TaskRecord, index: number, { exitCode, tree, feedback }: CheckOutcome): TaskRecord {
  const check = task.plan[index];
  const retries = task.steps[index]?.retries ?? 0;
  const ended = withStep(task, index, { status: exitCode === 0 ? 'passed' : 'failed', exitCode, tree });
  const rule = check?.kind === 'check' ? check.onFail : null;
  const mayLoop = rule && (rule.retryOn.length === 0 || (exitCode !== null && rule.retryOn.includes(exitCode)));
  if (exitCode === 0 || !mayLoop || retries >= rule.max) return ended;

  const from = task.steps.findIndex((step) => step.id === rule.retry);
  const redone = [...task.steps.keys()].slice(from, index + 1);
  const reachesAgent = redone.some((at) => task.steps[at]?.kind === 'agent');
  const looped = withStep(reopen(ended, redone), index, { retries: retries + 1 });
  return reachesAgent ? { ...looped, inbox: [...looped.inbox, feedback] } : looped;
}

/** Between turns, hands the user's waiting messages to the agent they are for, and has its checks run again. */
export function followUp(task: TaskRecord): TaskRecord {
  const index = addressee(task);
  if (task.turn !== null || index === null || !task.inbox.some((message) => message.from === 'user')) return task;
  const brief = task.steps[index]?.session === null;
  const turn = { step: index, brief, messages: [], interrupted: false };
  return { ...reopen(task, [index, ...checksJudging(task, index)]), turn };
}

/** Readies a settled task to go on: with its messages, else from where it stopped, else by rerunning its checks. */
export function goOn(task: TaskRecord): TaskRecord {
  const steps = task.steps.map((step): StepState => {
    return { ...step, retries: 0, status: step.status === 'failed' ? 'pending' : step.status };
  });
  const reset = followUp({ ...task, steps });
  const through = reset.steps.every((step) => step.status === 'passed');
  return through ? reopen(reset, checksJudging(reset, addressee(reset) ?? -1)) : reset;
}

/** A session belongs to its backend, so on another one the step starts anew, from its prompt and a handoff. */
export function takeRoute(task: TaskRecord, index: number, { backend, account, model }: Route): TaskRecord {
  const routed = withStep(task, index, { backend, account, model });
  if (backend === task.steps[index]?.backend) return routed;
  const turn = task.turn?.step === index ? { ...task.turn, brief: true } : task.turn;
  const moved = withStep({ ...routed, turn }, index, { session: null, bookmark: null });
  return { ...moved, backend: moved.steps.find(({ kind }) => kind === 'agent')?.backend ?? task.backend };
}

export function replaceRoutes(task: TaskRecord, index: number, routes: Route[]): TaskRecord {
  return {
    ...task,
    plan: task.plan.map((step, at) => (at === index && step.kind === 'agent' ? withRoutes(step, routes) : step)),
  };
}

function reopen(task: TaskRecord, indexes: readonly number[]): TaskRecord {
  return indexes.reduce((reopened, index) => withStep(reopened, index, { status: 'pending' }), task);
}
