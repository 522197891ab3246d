import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode, SkeinError } from '../domain/errors.ts';
import type { Core } from './core.ts';

/** With less than this free, a task could not even store its own failure. */
const MIN_FREE_BYTES = 4 * 1024 * 1024;
const RETRY_MS = 500;

export function freeBytes(path: string): number {
  try {
    const { bavail, bsize } = statfsSync(path);
    return bavail * bsize;
  } catch (error) {
    if (path === dirname(path)) throw error;
    return freeBytes(dirname(path));
  }
}

/** A fault of the whole disk, which passes. Any other is that of one task's files. */
export function isDiskFault(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'EROFS');
}

/** Notices that the disk takes no more, and when it does again. */
export class DiskWatch {
  readonly #core: Core;
  readonly #onChange: () => void;
  readonly #fullPaths = new Set<string>();
  #faults = 0;
  /** Why nothing may run just now, or null. */
  blocker: string | null = null;

  constructor(core: Core, onChange: () => void) {
    this.#core = core;
    this.#onChange = onChange;
    core.tasks.subscribe({
      onStorageFault: (error) => {
        if (hasCode(error, 'EROFS'))
          this.#block(core.home.path, `Waiting until ${core.home.path} is no longer read-only`);
        else if (isDiskFault(error)) this.#block(core.home.path);
      },
    });
  }

  /** Whether the state folder's disk, or that of this other folder, is full. If so, all work waits until it is not. */
  isFull(folder?: string): boolean {
    const full = [this.#core.home.path, ...(folder ? [folder] : [])].find((path) => freeBytes(path) < MIN_FREE_BYTES);
    if (full !== undefined) this.#block(full);
    return this.blocker !== null;
  }

  requireSpace(folder?: string): void {
    if (this.isFull(folder)) throw new SkeinError('disk_full', `Skein takes no new work. ${this.blocker}`);
  }

  #block(path: string, reason = `Waiting for space on the disk that holds ${path}`): void {
    this.#faults++;
    this.#fullPaths.add(path);
    if (this.blocker !== null) return;
    this.blocker = reason;
    this.#core.log('error', reason);
    const timer = setInterval(() => {
      if (this.#fullPaths.values().some((full) => freeBytes(full) < MIN_FREE_BYTES)) return;
      const faults = this.#faults;
      this.#core.tasks.retry();
      if (this.#faults > faults) return;
      clearInterval(timer);
      this.#fullPaths.clear();
      this.blocker = null;
      this.#core.log('info', 'The disk takes writes again, so work carries on');
      this.#onChange();
    }, RETRY_MS).unref();
    queueMicrotask(this.#onChange);
  }
}
