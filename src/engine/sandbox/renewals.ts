import type { Run } from '../run/run.ts';
import type { TaskBook } from '../tasks/task-book.ts';

/** A file that is saved every minute would otherwise keep a long command from ever ending. */
const MAX_RENEWALS = 3;

/** Gives a run a new sandbox when the old one has lost a guard. */
export class SandboxRenewals {
  readonly #tasks: TaskBook;
  readonly #lapses = new Map<string, number>();

  constructor(tasks: TaskBook) {
    this.#tasks = tasks;
  }

  check(run: Run): void {
    const earlier = this.#lapses.get(run.id) ?? 0;
    const lapse = run.signal.aborted || earlier > MAX_RENEWALS ? null : run.lapse();
    if (lapse === null) return;
    this.#lapses.set(run.id, earlier + 1);
    if (earlier === MAX_RENEWALS) {
      const text = `${lapse} That keeps happening, so the step goes on as it is, and can now change it.`;
      return this.#tasks.record(run.id, { type: 'notice', level: 'warning', text });
    }
    this.#tasks.record(run.id, { type: 'notice', level: 'info', text: `${lapse} The step goes on in a new sandbox.` });
    run.stop({ kind: 'suspend' });
  }

  forget(run: Run): void {
    if (run.halt?.kind !== 'suspend') this.#lapses.delete(run.id);
  }
}
