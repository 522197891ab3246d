import { useEffect, useEffectEvent, useRef } from 'react';
import type { Diff, DiffRange } from '../../domain/diff.ts';
import type { Review, Scope } from '../../domain/review.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { api } from '../data/api.ts';
import { useReading, type Reading } from '../data/use-call.ts';
import { useReturn } from '../ui/use-return.ts';

const NO_DIFF: Diff = { files: [], total: { files: 0, additions: 0, deletions: 0 }, range: null };
/** A larger diff opens with its first files, and the rest follows. */
const MAX_LINES_AT_ONCE = 10_000;
/** Drawing those would otherwise compete with reading the rest. */
const HEAD_START_MS = 200;

/** A review and the diff that its comments were placed in. The two only ever change together. */
export interface Shown {
  scope: Scope;
  review: Review;
  diff: Diff;
  /** Whether most patches are still to come. */
  isOpening: boolean;
}

export function useReview(task: TaskSummary, scope: Scope): Reading<Shown> {
  const { id, project, tree, status, steps, base, changes } = task;
  // Two trees never change, so their diff is read once however often the review is.
  const known = useRef<{ range: DiffRange; diff: Promise<Diff> }>(null);
  function diffOf(range: DiffRange): Promise<Diff> {
    if (known.current?.range.from === range.from && known.current.range.to === range.to) return known.current.diff;
    const diff = api.call('objects.diff', { project, ...range });
    known.current = { range, diff };
    diff.catch(() => (known.current = null));
    return diff;
  }

  const hasOpened = useRef(false);
  async function read(signal: AbortSignal): Promise<Shown> {
    const review = await api.call('review.get', { id, ...scope }, signal);
    const { range } = review;
    if (range === null) return { scope, review, diff: NO_DIFF, isOpening: false };
    const isOpening =
      !hasOpened.current && changes !== null && changes.additions + changes.deletions > MAX_LINES_AT_ONCE;
    hasOpened.current = true;
    const diff = isOpening ? api.call('objects.diff', { project, ...range, opening: true }, signal) : diffOf(range);
    return { scope, review, diff: await diff, isOpening };
  }

  const verdicts = steps.map(({ verdict }) => verdict);
  const reading = useReading(id, read, { revision: JSON.stringify([scope, tree, status, verdicts, base]) });
  const readRest = useEffectEvent(reading.reload);
  useEffect(() => {
    const timer = reading.data?.isOpening ? setTimeout(() => readRest(), HEAD_START_MS) : undefined;
    return () => clearTimeout(timer);
  }, [reading.data]);
  useReturn(reading.reload);
  return reading;
}
