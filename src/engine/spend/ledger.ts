import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { addSpent, NOTHING_SPENT } from '../../domain/budget.ts';
import { spentOf, type Spent } from '../../domain/spend-words.ts';
import { Usage } from '../../domain/usage.ts';
import { listFolder } from '../../kit/folders.ts';
import { appendLines, linesBefore, parseLine, repairTail, sizeOf } from '../../store/line-file.ts';
import type { StateFolder } from '../../system/state-folder.ts';

const LEDGER_FORMAT = 1;

const Entry = z.object({
  format: z.literal(LEDGER_FORMAT),
  at: z.number(),
  task: z.string(),
  project: z.string(),
  backend: z.string(),
  account: z.string(),
  model: z.string().nullable(),
  usage: Usage,
  /** Skein's estimate for tokens that the backend did not price. Negative when the backend's own figure replaces it. */
  estimatedUsd: z.number(),
  /** Marks a turn whose use was not reported. Its figures are zero, and mean unknown. */
  unmetered: z.literal(true).optional(),
});
export type LedgerEntry = z.infer<typeof Entry>;

export function entryIn(line: string): LedgerEntry | undefined {
  return Entry.safeParse(parseLine(line)).data;
}

/** On the user's calendar, as `2027-01-31`. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** `usage/<day>.ndjson`: all that was used, also by tasks that have been removed since. */
export class Ledger {
  readonly folder: string;
  #today: { day: string; byProject: Map<string, Spent> } | undefined;
  #tail: { day: string; size: number } | undefined;

  constructor(home: StateFolder) {
    this.folder = home.usage;
  }

  add(used: Omit<LedgerEntry, 'format' | 'at'>): void {
    const entry: LedgerEntry = { format: LEDGER_FORMAT, at: Date.now(), ...used };
    const day = dayOf(entry.at);
    if (this.#today?.day === day) count(this.#today.byProject, entry);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const size = this.#tail?.day === day ? this.#tail.size : repairTail(this.fileOf(day));
    this.#tail = { day, size: appendLines(this.fileOf(day), size, [JSON.stringify(entry)]) };
  }

  /** The days on which anything was used, the oldest first. */
  async days(): Promise<string[]> {
    return (await listFolder(this.folder)).flatMap(({ name }) => /^(\d{4}-\d\d-\d\d)\.ndjson$/.exec(name)?.[1] ?? []);
  }

  /** The latest first. */
  *entriesOf(day: string): Generator<LedgerEntry, undefined> {
    for (const { text } of linesBefore(this.fileOf(day), sizeOf(this.fileOf(day)))) {
      const entry = entryIn(text);
      if (entry) yield entry;
    }
  }

  /** By one project, or by all. */
  spentToday(project?: string): Spent {
    const day = dayOf(Date.now());
    if (this.#today?.day !== day) {
      this.#today = { day, byProject: new Map() };
      for (const entry of this.entriesOf(day)) count(this.#today.byProject, entry);
    }
    const { byProject } = this.#today;
    return project === undefined
      ? byProject.values().reduce(addSpent, NOTHING_SPENT)
      : (byProject.get(project) ?? NOTHING_SPENT);
  }

  fileOf(day: string): string {
    return join(this.folder, `${day}.ndjson`);
  }
}

function count(byProject: Map<string, Spent>, { project, usage, estimatedUsd }: LedgerEntry): void {
  byProject.set(project, addSpent(byProject.get(project) ?? NOTHING_SPENT, spentOf(usage, estimatedUsd)));
}
