import { findBackend } from '../../backends/registry.ts';
import { SkeinError } from '../../domain/errors.ts';
import { addressee, nextStep } from '../../domain/next-step.ts';
import { accountId, type Route } from '../../domain/route.ts';
import type { Change } from '../../domain/task-machine.ts';
import type { GoOn } from '../../domain/task-requests.ts';
import type { TaskRecord } from '../../domain/task.ts';
import { routesOf } from '../../domain/workflow.ts';
import type { Settings } from '../../kit/settings/table.ts';
import type { Accounts } from './accounts.ts';
import { resolveListed, routesOver, type Listed } from './step-routes.ts';

const payersOf = (routes: readonly Route[]): string => [...new Set(routes.map(accountId))].join();

/** The agent step that works next. Between turns, a message is not always for the first step that is still to do. */
function stepToMove(task: TaskRecord, hasMessage: boolean): number {
  const next = nextStep(task) ?? -1;
  const upcoming = task.plan.findIndex(({ kind }, at) => kind === 'agent' && at >= next);
  const goesOn = task.turn !== null || (!hasMessage && task.plan[next]?.kind === 'agent');
  return goesOn ? next : (addressee(task) ?? upcoming);
}

/** Moves the step that is next. Later steps that would wait for the same accounts move too, but never to another backend. */
export function reroute(
  accounts: Accounts,
  settings: Settings,
  task: TaskRecord,
  { hasMessage = false, ...wanted }: GoOn & { hasMessage?: boolean },
): Change[] {
  const index = stepToMove(task, hasMessage);
  const routesByStep = task.plan.map((step) => (step.kind === 'agent' ? routesOf(step, task.backend) : []));
  const all = routesByStep[index] ?? [];
  if (all.length === 0) throw new SkeinError('conflict', `Task ${task.id} has no agent step`);

  const asked = wanted.backend === undefined ? undefined : findBackend(wanted.backend.toLowerCase(), settings).id;
  const current = all.filter((route) => (asked ?? route.backend) === route.backend);
  const listed = wanted.account
    ? resolveListed(accounts, settings, wanted.account, asked)
    : listedIn(accounts, current);
  const backend = asked ?? listed[0]?.account.backend ?? task.backend;
  const routes = routesOver(accounts, settings, { backend, listed, preferences: [{ ...wanted, backend }, ...current] });

  const later = routesByStep.flatMap((own, step): Change[] => {
    if (!wanted.account || step <= index || payersOf(own) !== payersOf(all)) return [];
    const fitting = listed.filter(({ account }) => own.some((route) => route.backend === account.backend));
    if (fitting.length === 0) return [];
    return [
      {
        type: 'rerouted',
        step,
        routes: routesOver(accounts, settings, { backend, listed: fitting, preferences: own }),
      },
    ];
  });
  return [{ type: 'rerouted', step: index, routes }, ...later];
}

/** An account that has gone is an error, so that the default one never takes its place unasked. */
function listedIn(accounts: Accounts, routes: readonly Route[]): Listed[] {
  return [...new Map(routes.map((route) => [accountId(route), route]))].map(([id, { backend, account: label }]) => ({
    account: accounts.store.find({ backend, label }) ?? accounts.resolve(id),
    model: null,
  }));
}
