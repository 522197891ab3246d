import { isSettled } from '../../domain/task-status.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { paint, say, warn } from '../terminal/output.ts';
import { asText } from '../terminal/text.ts';
import { describeChanges, describeCost, doing, joinFacts } from '../views/task-facts.ts';
import { taskHeadline } from '../views/task.ts';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
type LogLevel = (typeof LOG_LEVELS)[number];

const LEVEL_STYLES = { debug: 'dim', info: 'dim', warn: 'yellow', error: 'red' } as const;

interface Region {
  print(...lines: string[]): void;
  refresh(): void;
  close(): void;
}

/** What an engine is doing: a line for each change, or a live table with a line for each task that settles. */
export class Board {
  readonly #unsettled = new Map<string, TaskSummary>();
  readonly #level: LogLevel;
  readonly #write: (line: string) => void;
  #region: Region | undefined;

  constructor({ level, json }: { level: LogLevel; json: boolean }) {
    this.#level = level;
    this.#write = json ? warn : say;
  }

  get unsettled(): TaskSummary[] {
    return [...this.#unsettled.values()];
  }

  async showTable(hint: string): Promise<void> {
    this.#region = (await import('./live-table.ts')).openLiveTable(() => this.unsettled, hint);
  }

  close(): void {
    this.#region?.close();
    this.#region = undefined;
  }

  shows(level: LogLevel): boolean {
    return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(this.#level);
  }

  print(...lines: string[]): void {
    if (this.#region) this.#region.print(...lines);
    else for (const line of lines) this.#write(line);
  }

  readonly log = (level: LogLevel, message: string): void => {
    if (this.shows(level)) this.#entry(`${paint(LEVEL_STYLES[level], `${level}:`)} ${asText(message)}`);
  };

  readonly onTask = (task: TaskSummary): void => {
    const before = this.#unsettled.get(task.id);
    if (before && before.version > task.version) return;
    const settled = isSettled(task.status);
    if (settled) this.#unsettled.delete(task.id);
    else this.#unsettled.set(task.id, task);
    this.#region?.refresh();

    // How a task ends is printed at every level, so that nothing hides a failure.
    const changed = before?.status !== task.status;
    if (settled ? before : changed && !this.#region && this.shows('info')) {
      this.#entry(joinFacts(taskHeadline(task), doing(task), describeChanges(task.changes), describeCost(task)));
    }
  };

  readonly onRemoved = (id: string): void => {
    this.#unsettled.delete(id);
    this.#region?.refresh();
  };

  #entry(text: string): void {
    const now = new Date();
    this.print(`${paint('dim', this.#region ? now.toTimeString().slice(0, 8) : now.toISOString())} ${text}`);
  }
}
