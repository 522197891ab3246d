import { expect, it } from 'vitest';
import type { LoggedEvent } from '../../domain/event.ts';
import { foldEvents, joinTranscripts } from '../../domain/transcript.ts';
import { append, segmentOf, type Segment } from './segments.ts';

it('loses and repeats nothing when old segments are dropped and read again', () => {
  const log = Array.from({ length: 3000 }, (_, at): LoggedEvent => {
    return { type: 'text', id: `m${Math.floor(at / 700)}`, text: `${at} `, partial: true, seq: at + 1, at };
  });
  let segments: readonly Segment[] = [segmentOf([], null)];
  for (let start = 0; start < log.length; start += 37) segments = append(segments, log.slice(start, start + 37));

  const kept = segments.slice(-2);
  const older = log.filter(({ seq }) => seq < (kept[0]?.before ?? 0));
  expect(older.length).toBeGreaterThan(0);
  expect(joinTranscripts([foldEvents(older), ...kept.map(({ items }) => items)])).toEqual(foldEvents(log));
});
