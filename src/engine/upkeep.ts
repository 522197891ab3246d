import { messageOf } from '../domain/errors.ts';
import { isSettled } from '../domain/task-status.ts';
import type { Core } from './core.ts';
import type { Project } from './projects/project.ts';
import type { Shelves } from './shelves.ts';

/** Long enough for an agent that is starting to have the processor to itself. */
const DELAY_MS = 150;

/** Work that nobody waits for: it readies each project's next worktree, and frees its old ones. */
export class Upkeep {
  readonly #core: Core;
  readonly #stopped = new AbortController();
  readonly #due = new Set<string>();

  constructor(core: Core, shelves: Shelves) {
    this.#core = core;
    core.tasks.subscribe({
      onTask: ({ status, project, worktreeState }) => {
        if (!isSettled(status) || status === 'review' || worktreeState !== 'ready') return;
        this.#soon(`retention/${project}`, () => shelves.applyRetention(project, this.#stopped.signal));
      },
    });
  }

  /** For a project in which a task has just taken a worktree. */
  prepareSpare(project: Project, from: string): void {
    this.#soon(`spare/${project.id}`, async () => {
      const { spareWorktree, baseBranch } = project.kit().settings;
      const workspaces = await project.workspaces();
      await (spareWorktree ? workspaces.prepareSpare({ from, ref: baseBranch }) : workspaces.discardSpare());
    });
  }

  stop(): void {
    this.#stopped.abort();
  }

  #soon(job: string, work: () => Promise<void>): void {
    if (this.#due.has(job)) return;
    this.#due.add(job);
    setTimeout(() => {
      this.#core.locks
        .run(job, async () => {
          this.#due.delete(job);
          if (!this.#stopped.signal.aborted) await work();
        })
        .catch((error: unknown) => this.#core.log('warn', `${job}: ${messageOf(error)}`));
    }, DELAY_MS).unref();
  }
}
