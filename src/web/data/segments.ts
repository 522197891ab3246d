import type { LoggedEvent } from '../../domain/event.ts';
import { foldEvents, joinTranscripts, type Transcript } from '../../domain/transcript.ts';

/** In characters of text. Each event also counts for its own overhead. */
const SEGMENT_WEIGHT = 200_000;
const EVENT_WEIGHT = 200;
/** A burst is added in parts, so that no segment ends up far over its weight. */
const EVENTS_AT_ONCE = 250;

/** A stretch of the log, folded. The oldest can be dropped and read again, since each knows where it begins. */
export interface Segment {
  items: Transcript;
  /** Reads the page before it; null at the start of the log. */
  before: number | null;
  weight: number;
}

export function segmentOf(events: readonly LoggedEvent[], before: number | null): Segment {
  const weight = events.reduce(
    (sum, event) => sum + EVENT_WEIGHT + ('text' in event ? (event.text?.length ?? 0) : 0),
    0,
  );
  return { items: foldEvents(events), before, weight };
}

export function append(segments: readonly Segment[], events: readonly LoggedEvent[]): readonly Segment[] {
  let grown = segments;
  for (let at = 0; at < events.length; at += EVENTS_AT_ONCE) grown = grow(grown, events.slice(at, at + EVENTS_AT_ONCE));
  return grown;
}

function grow(segments: readonly Segment[], events: readonly LoggedEvent[]): readonly Segment[] {
  const added = segmentOf(events, events[0]?.seq ?? null);
  const last = segments.at(-1);
  if (last === undefined || last.weight >= SEGMENT_WEIGHT) return [...segments, added];
  const items = joinTranscripts([last.items, added.items]);
  return segments.with(-1, { items, before: last.before, weight: last.weight + added.weight });
}
