import type { TaskEvent } from '../../domain/event.ts';
import { EventWriter, type Batch } from '../../store/event-writer.ts';

export interface JournalHost {
  logFileOf(taskId: string): string;
  /** Whether more events are likely, so that the task's writer is worth keeping. */
  isActive(taskId: string): boolean;
  onFault(error: unknown, taskId: string): void;
}

/** Every task's events: stored a batch at a time, and only then published. */
export class Journal {
  readonly #host: JournalHost;
  readonly #writers = new Map<string, EventWriter>();
  readonly #followers = new Map<string, Set<(batch: Batch) => void>>();
  readonly #unflushed = new Set<string>();
  readonly #failed = new Set<string>();

  constructor(host: JournalHost) {
    this.#host = host;
  }

  record(taskId: string, event: TaskEvent): void {
    let writer = this.#writers.get(taskId);
    if (writer === undefined) this.#writers.set(taskId, (writer = new EventWriter(this.#host.logFileOf(taskId))));
    writer.add(event);
    if (this.#unflushed.has(taskId)) return;
    this.#unflushed.add(taskId);
    queueMicrotask(() => this.flush(taskId));
  }

  flush(taskId: string): void {
    this.#unflushed.delete(taskId);
    let batch;
    try {
      batch = this.#writers.get(taskId)?.flush();
    } catch (error) {
      this.#failed.add(taskId);
      return this.#host.onFault(error, taskId);
    }
    this.#failed.delete(taskId);
    if (!this.#host.isActive(taskId)) this.#writers.delete(taskId);
    if (batch) for (const follower of this.#followers.get(taskId) ?? []) follower(batch);
  }

  forget(taskId: string): void {
    this.#writers.delete(taskId);
    this.#failed.delete(taskId);
  }

  /** Tries again what the disk refused. */
  retry(): void {
    for (const taskId of this.#failed) this.flush(taskId);
  }

  follow(taskId: string, follower: (batch: Batch) => void): () => void {
    const followers = this.#followers.get(taskId) ?? new Set();
    this.#followers.set(taskId, followers.add(follower));
    return () => {
      if (followers.delete(follower) && followers.size === 0) this.#followers.delete(taskId);
    };
  }
}
