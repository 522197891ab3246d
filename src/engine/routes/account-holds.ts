import { messageOf } from '../../domain/errors.ts';
import { nextStep } from '../../domain/next-step.ts';
import { accountId } from '../../domain/route.ts';
import { byQueueOrder } from '../../domain/schedule.ts';
import type { Core } from '../core.ts';
import { decideRoute, holdFor } from './take-route.ts';

/** Timers stand still while the machine sleeps, so a long wait is taken in short ones. */
const LONGEST_SLEEP_MS = 30_000;

/** Queues a task that waits for quota or for an account's turn again, as soon as one of its routes is open. */
export function releaseWhenRoutesOpen({ tasks, accounts, projects, secrets, log }: Core): void {
  let timer: NodeJS.Timeout | undefined;

  function lookIn(delayMs: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      try {
        look();
      } catch (error) {
        log('error', `Tasks that wait for an account were not looked at: ${messageOf(error)}`);
        lookIn(LONGEST_SLEEP_MS);
      }
    }, delayMs).unref();
  }

  function look(): void {
    const waiting = tasks.unsettled().filter(({ hold }) => hold?.kind === 'account');
    const promised = new Set<string>();
    let next = Date.now() + LONGEST_SLEEP_MS;
    for (const task of waiting.toSorted(byQueueOrder)) {
      const { variables } = secrets.shellOf(tasks.folder(task.id), projects.get(task.project));
      const { choice, passedOver } = decideRoute(accounts, task, nextStep(task) ?? -1, variables);
      const hold = choice ? null : holdFor(passedOver);
      if (hold) {
        if (hold.hold.until !== null) next = Math.min(next, Date.parse(hold.hold.until));
        if (hold.reason !== task.reason) tasks.change(task.id, hold);
      } else if (!choice || !promised.has(accountId(choice.route))) {
        // A scarce turn wakes one task. When that one has taken it, the rest are looked at again.
        if (choice && accounts.candidate(choice.route, variables).maxTurns !== null)
          promised.add(accountId(choice.route));
        tasks.change(task.id, { type: 'released' });
      }
    }
    if (waiting.length > 0) lookIn(Math.max(0, next - Date.now()));
  }

  let anyWaiting = false;
  const notice = ({ hold }: { hold: { kind: string } | null }): void => {
    if (hold?.kind !== 'account') return;
    anyWaiting = true;
    lookIn(0);
  };
  tasks.subscribe({ onTask: notice, onAdopted: notice });
  accounts.on('changed', () => anyWaiting && lookIn(0));
}
