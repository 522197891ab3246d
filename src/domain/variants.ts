import { spentOf } from './spend-words.ts';
import { SkeinError } from './errors.ts';
import { isSettled, isStale } from './task-status.ts';
import type { TaskSummary } from './task.ts';

export const MAX_VARIANTS = 8;

/** For a variant on the same backend and model as an earlier one, which would otherwise only repeat it. */
const APPROACHES = [
  'Other agents are attempting this task too. Make the smallest change that does the job.',
  'Other agents are attempting this task too. Be thorough: cover the edge cases, and test them.',
  'Other agents are attempting this task too. Take another approach than the first that comes to mind.',
];
const UNFAVOURABLE = /REQUEST CHANGES|FAIL|CONTRADICTS|NOT MET|^(?:BLOCKING )?FINDINGS$/;

export interface Variant {
  label: string;
  backend: string | undefined;
  model: string | undefined;
  approach: string | null;
}

/** `backend` and `model` may each be a list with commas, which the variants take in turn. */
export function planVariants(count: number, wanted: { backend?: string; model?: string }): Variant[] {
  const [backends = [], models = []] = [wanted.backend, wanted.model].map((list) =>
    list?.split(',').map((name) => name.trim()),
  );
  if (Math.max(backends.length, models.length) > count) {
    throw new SkeinError('invalid', `That is more backends or models than ${count} variants can use`);
  }
  if (backends.length > 1 && models.length > 0 && models.length !== backends.length) {
    throw new SkeinError('invalid', 'Give one model for each backend. An empty place means its default: --model opus,');
  }
  const routes = Array.from({ length: count }, (_, at) => ({
    backend: backends[at % backends.length] || undefined,
    model: models[at % models.length] || undefined,
  }));
  return routes.map((route, at) => {
    const repeats = routes
      .slice(0, at)
      .filter(({ backend, model }) => backend === route.backend && model === route.model).length;
    return {
      label: String.fromCharCode(65 + at),
      ...route,
      approach: APPROACHES[(repeats - 1) % APPROACHES.length] ?? null,
    };
  });
}

export interface Evidence {
  /** Whether it ran to its end and changed something. */
  usable: boolean;
  checksPassed: number;
  checks: number;
  verdict: string | null;
  lines: number;
  /** null when its backend reports no usage. */
  usd: number | null;
  workMs: number;
}

function evidenceOf(task: TaskSummary): Evidence {
  const checks = task.steps.filter(({ kind }) => kind === 'check');
  const verdicts = task.steps.flatMap((step) => (step.verdict === null || isStale(step, task) ? [] : step.verdict));
  return {
    usable: (task.status === 'review' || task.status === 'done') && (task.changes?.files ?? 0) > 0,
    // A check ahead of the agent has no tree, and so never goes stale.
    checksPassed: checks.filter((check) => check.status === 'passed' && !isStale(check, task)).length,
    checks: checks.length,
    verdict: verdicts.find((verdict) => UNFAVOURABLE.test(verdict)) ?? verdicts.at(-1) ?? null,
    lines: (task.changes?.additions ?? 0) + (task.changes?.deletions ?? 0),
    usd: task.unmetered ? null : spentOf(task.usage, task.estimatedUsd).usd,
    workMs: task.workMs,
  };
}

/** In order of weight. On each, lower is better. */
const CRITERIA: Array<[lead: string, measure: (evidence: Evidence, task: TaskSummary) => number]> = [
  ['finished with changes', ({ usable }, { status }) => (usable ? 0 : isSettled(status) ? 2 : 1)],
  ['more checks pass', ({ checks, checksPassed }) => checks - checksPassed],
  ['better verdict', ({ verdict }) => (verdict === null ? 1 : UNFAVOURABLE.test(verdict) ? 2 : 0)],
  ['smaller change', ({ lines }) => lines],
  ['cost less', ({ usd }) => usd ?? Number.MAX_VALUE],
  ['took less time', ({ workMs }) => workMs],
];

export interface Ranked {
  task: TaskSummary;
  evidence: Evidence;
  /** What puts it above the next one. */
  lead: string | null;
}

export function rankVariants(tasks: readonly TaskSummary[]): Ranked[] {
  const measured = tasks.map((task) => ({ task, evidence: evidenceOf(task) }));
  type Measured = (typeof measured)[number];
  const decider = (a: Measured, b: Measured): { lead: string; gap: number } | undefined =>
    CRITERIA.map(([lead, measure]) => ({ lead, gap: measure(a.evidence, a.task) - measure(b.evidence, b.task) })).find(
      ({ gap }) => gap !== 0,
    );
  const ranked = measured.toSorted((a, b) => decider(a, b)?.gap ?? 0);
  return ranked.map((entry, at) => {
    const next = ranked[at + 1];
    return { ...entry, lead: (next && entry.evidence.usable && decider(entry, next)?.lead) || null };
  });
}
