import { afterRefusal, afterSuccess, blockedUntil, UNKNOWN_QUOTA, withReadings } from '../../src/domain/quota.ts';
import { chooseRoute, type Candidate } from '../../src/domain/routing.ts';
import { Allowance, MINUTE_MS } from './provider.ts';
import { ACCOUNTS, COLD_CACHE, SLOTS, WEEK, type Job, type Workload } from './workload.ts';

interface Account extends Candidate {
  allowance: Allowance;
}

interface Task extends Job {
  number: number;
  step: number;
  /** Of the current step, and of all. */
  worked: number;
  workedInAll: number;
  session: Account | null;
  running: boolean;
}

/** Gives a task's step an account, or leaves it waiting. One is made for each week. */
export type Policy = () => (task: Task, accounts: Account[], nowMs: number) => Account | undefined;

const isOpen = (account: Account | undefined, nowMs: number): boolean =>
  account !== undefined && blockedUntil(account.quota, null, nowMs) === null;

export const skein: Policy = () => (task, accounts, nowMs) => {
  const { choice } = chooseRoute(accounts, task.session?.route ?? null, nowMs);
  return accounts.find(({ route }) => route === choice?.route);
};

/** Tasks are dealt to the three accounts in turn, and each stays on its own. */
export const waitForReset: Policy = () => (task, accounts, nowMs) =>
  accounts.find((account, at) => at === task.number % accounts.length && isOpen(account, nowMs));

/** All work goes to one account until that refuses, then to the next that has not. */
export const switchOnFailure: Policy = () => {
  let current = 0;
  return (_task, accounts, nowMs) => {
    for (let tried = 0; tried < accounts.length && !isOpen(accounts[current], nowMs); tried++) {
      current = (current + 1) % accounts.length;
    }
    return isOpen(accounts[current], nowMs) ? accounts[current] : undefined;
  };
};

export interface Outcome {
  finished: number;
  /** For each task, the minutes in which it was there and not running. One that is unfinished counts to the week's end. */
  waits: number[];
  brokenTurns: number;
}

/** As in the engine, a step is routed when it starts and after a refusal, and a task that waits holds no slot. */
export function simulate({ jobs, weekBegan, ownUse }: Workload, policy: Policy): Outcome {
  const choose = policy();
  const accounts = ACCOUNTS.map((account, at): Account => {
    const route = { backend: 'simulated', account, model: null, effort: null };
    return {
      route,
      quota: UNKNOWN_QUOTA,
      unusable: null,
      activeTurns: 0,
      maxTurns: null,
      allowance: new Allowance(weekBegan[at] ?? 0),
    };
  });
  const arriving = Map.groupBy(
    jobs.map((job, number): Task => ({
      ...job,
      number,
      step: 0,
      worked: 0,
      workedInAll: 0,
      session: null,
      running: false,
    })),
    ({ arrives }) => arrives,
  );
  const open = new Set<Task>();
  const outcome: Outcome = { finished: 0, waits: [], brokenTurns: 0 };

  function work(task: Task, account: Account, now: number, extraUse: number): void {
    const { minutes, usePerMinute } = task.steps[task.step] ?? { minutes: 0, usePerMinute: 0 };
    const isServed = account.allowance.spend(usePerMinute + extraUse, now);
    account.quota = withReadings(account.quota, account.allowance.readings(now), now * MINUTE_MS);
    if (isServed) task.workedInAll++;
    if (isServed && ++task.worked < minutes) return;
    task.running = false;
    account.activeTurns--;
    account.quota = isServed ? afterSuccess(account.quota) : afterRefusal(account.quota, null, now * MINUTE_MS);
    if (!isServed) outcome.brokenTurns++;
    if (!isServed) return;
    Object.assign(task, { step: task.step + 1, worked: 0, session: null });
    if (task.step < task.steps.length) return;
    open.delete(task);
    outcome.finished++;
    outcome.waits.push(now + 1 - task.arrives - task.workedInAll);
  }

  for (let now = 0; now < WEEK; now++) {
    for (const task of arriving.get(now) ?? []) open.add(task);
    if (ownUse.has(now)) accounts[0]?.allowance.spend(ownUse.get(now) ?? 0, now);
    const resumed = new Set<Task>();
    for (const task of open) {
      if (accounts.reduce((sum, { activeTurns }) => sum + activeTurns, 0) >= SLOTS) break;
      const account = task.running ? undefined : choose(task, accounts, now * MINUTE_MS);
      if (!account) continue;
      if (task.worked > 0) resumed.add(task);
      Object.assign(task, { session: account, running: true });
      account.activeTurns++;
    }
    for (const task of open)
      if (task.running && task.session) work(task, task.session, now, resumed.has(task) ? COLD_CACHE : 0);
  }
  for (const { arrives, workedInAll } of open) outcome.waits.push(WEEK - arrives - workedInAll);
  return outcome;
}
