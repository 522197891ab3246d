import type { TaskEvent } from '../domain/event.ts';
import { lastSeqOf } from './event-reader.ts';
import { appendLines, repairTail } from './line-file.ts';

/** While the disk refuses writes, events past this are dropped. No client has seen them. */
const MAX_UNSTORED_CHARACTERS = 8 * 1024 * 1024;

/** Lines that have just been stored, between two offsets of the log. */
export interface Batch {
  firstSeq: number;
  lines: readonly string[];
  start: number;
  end: number;
}

/** The one writer of a task's `events.ndjson`. It numbers events and stores them a batch at a time. */
export class EventWriter {
  readonly #file: string;
  #position: { size: number; seq: number } | null = null;
  /** Each event's JSON without its opening brace and its number. */
  #unstored: string[] = [];
  #unstoredCharacters = 0;
  #failing = false;

  constructor(file: string) {
    this.#file = file;
  }

  add(event: TaskEvent): void {
    if (this.#failing && this.#unstoredCharacters > MAX_UNSTORED_CHARACTERS) return;
    const fields = `"at":${Date.now()},${JSON.stringify(event).slice(1)}`;
    this.#unstored.push(fields);
    this.#unstoredCharacters += fields.length;
  }

  /** Stores what was added. If that throws, the log is still whole and the events wait for the next try. */
  flush(): Batch | null {
    if (this.#unstored.length === 0) return null;
    this.#failing = true;
    const { size, seq } = (this.#position ??= { size: repairTail(this.#file), seq: lastSeqOf(this.#file) });
    const lines = this.#unstored.map((fields, index) => `{"seq":${seq + index + 1},${fields}`);
    const end = appendLines(this.#file, size, lines);
    this.#position = { size: end, seq: seq + lines.length };
    this.#unstored = [];
    this.#unstoredCharacters = 0;
    this.#failing = false;
    return { firstSeq: seq + 1, lines, start: size, end };
  }
}
