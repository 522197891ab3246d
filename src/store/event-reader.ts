import type { LoggedEvent } from '../domain/event.ts';
import { linesBefore, linesFrom, parseLine, sizeOf, type Line } from './line-file.ts';

const PAGE_EVENTS = 200;
const PAGE_BYTES = 512 * 1024;

export interface TranscriptPage {
  events: LoggedEvent[];
  lastSeq: number;
  nextBefore: number | null;
}

function isEvent(json: unknown): json is LoggedEvent {
  return json instanceof Object && 'seq' in json && Number.isInteger(json.seq) && 'type' in json;
}

export function eventIn({ text }: Line): LoggedEvent | undefined {
  const json = parseLine(text);
  return isEvent(json) ? json : undefined;
}

function lastEventBefore(file: string, end: number): { seq: number; end: number } {
  for (const line of linesBefore(file, end)) {
    const event = eventIn(line);
    if (event !== undefined) return { seq: event.seq, end: line.end };
  }
  return { seq: 0, end: 0 };
}

export function lastSeqOf(file: string): number {
  return lastEventBefore(file, sizeOf(file)).seq;
}

/** Where the events after `seq` start. Sequence numbers only grow, so halving finds it with no index. */
export function offsetAfter(file: string, seq: number): number {
  let found = 0;
  for (let low = 0, high = sizeOf(file); seq > 0 && low <= high;) {
    const middle = Math.floor((low + high) / 2);
    const event = lastEventBefore(file, middle);
    if (event.seq > seq) {
      high = event.end - 1;
      continue;
    }
    found = event.end;
    const next = linesFrom(file, found)[0];
    if (event.seq === seq || next === undefined) break;
    low = Math.max(middle + 1, next.end);
  }
  return found;
}

/** The newest events before `before`, with each run of streamed pieces joined into one event. */
export function readTranscript(file: string, before?: number): TranscriptPage {
  const end = before === undefined ? sizeOf(file) : offsetAfter(file, before - 1);
  const newestFirst: LoggedEvent[] = [];
  let nextBefore: number | null = null;
  for (const line of linesBefore(file, end)) {
    const event = eventIn(line);
    if (event === undefined) continue;
    const later = newestFirst.at(-1);
    const joined = later && join(event, later);
    if (later && (end - line.end > PAGE_BYTES || (!joined && newestFirst.length >= PAGE_EVENTS))) {
      nextBefore = later.seq;
      break;
    }
    if (joined) newestFirst.pop();
    newestFirst.push(joined ?? event);
  }
  return { events: newestFirst.toReversed(), lastSeq: lastSeqOf(file), nextBefore };
}

function join(earlier: LoggedEvent, later: LoggedEvent): LoggedEvent | undefined {
  if (later.type !== 'text' && later.type !== 'thinking' && later.type !== 'output') return undefined;
  if (earlier.type !== later.type || earlier.id !== later.id) return undefined;
  return { ...later, seq: earlier.seq, at: earlier.at, text: earlier.text + later.text };
}
