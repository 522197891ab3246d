import { EventEmitter } from 'node:events';
import { messageOf, SkeinError } from '../../../domain/errors.ts';
import { describeExit } from '../../../system/child.ts';
import type { LaunchedChild } from '../../../system/launcher.ts';
import type { Redactor } from '../../../system/redaction.ts';
import { readOutput } from './output.ts';

const MAX_RUNNING = 16;
const MAX_JOBS = 32;
const KEPT_CHARACTERS = 256 * 1024;

/** A background command, and the latest of what it printed. It emits `change` on output and at its end. */
export class Job extends EventEmitter {
  readonly command: string;
  readonly child: LaunchedChild;
  readonly ended: Promise<void>;
  /** null while it runs. */
  ending: string | null = null;
  /** Offsets count from the start of the output, of which only the end is kept. */
  length = 0;
  readUpTo = 0;
  #kept = '';

  constructor(command: string, child: LaunchedChild, redactor: Redactor) {
    super();
    this.command = command;
    this.child = child;
    child.stdin.end();
    this.ended = Promise.all([child.exited, readOutput(child, redactor, (text) => this.#add(text))])
      .then(([exit]) => describeExit(exit), messageOf)
      .then((ending) => {
        this.ending = ending;
        this.emit('change');
      });
  }

  #add(text: string): void {
    this.length += text.length;
    this.#kept += text;
    if (this.#kept.length > 1.5 * KEPT_CHARACTERS) this.#kept = this.#kept.slice(-KEPT_CHARACTERS);
    this.emit('change');
  }

  read(offset: number, limit: number): { dropped: number; text: string } {
    const firstKept = this.length - this.#kept.length;
    const from = Math.min(Math.max(offset, firstKept), this.length);
    const text = this.#kept.slice(from - firstKept, from - firstKept + limit);
    this.readUpTo = from + text.length;
    return { dropped: Math.max(0, from - offset), text };
  }

  async stop(): Promise<void> {
    await this.child.stop();
    await this.ended;
  }
}

export class Jobs {
  readonly all = new Map<string, Job>();
  #started = 0;

  requireRoom(): void {
    if ([...this.all.values()].filter((job) => job.ending === null).length < MAX_RUNNING) return;
    throw new SkeinError('conflict', `${MAX_RUNNING} background commands are running. End one with bg_kill.`);
  }

  add(job: Job): string {
    const [oldestEnded] = [...this.all].find(([, other]) => other.ending !== null) ?? [''];
    if (this.all.size >= MAX_JOBS) this.all.delete(oldestEnded);
    const handle = `bg${++this.#started}`;
    this.all.set(handle, job);
    return handle;
  }

  get(handle: string): Job {
    const job = this.all.get(handle);
    if (job) return job;
    throw new SkeinError('not_found', `There is no background command "${handle}". They end with the agent's session.`);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.all.values()].map((job) => job.stop()));
  }
}
