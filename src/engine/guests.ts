/** Processes that the user started in a task's files, beside its steps. */
export interface Guest {
  readonly task: string;
  /** Resolves once none of its processes is left. */
  stop(): Promise<void>;
}

/** Lets whatever stops a task or frees its worktree end the guests too. */
export class Guests extends Set<Guest> {
  of(task: string): Guest[] {
    return [...this].filter((guest) => guest.task === task);
  }

  /** With no task, those of every task. */
  async stop(task?: string): Promise<void> {
    await Promise.all((task === undefined ? [...this] : this.of(task)).map((guest) => guest.stop()));
  }
}
