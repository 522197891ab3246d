import { useRef } from 'react';
import type { Diff, DiffRange } from '../../domain/diff.ts';
import type { Review, Scope } from '../../domain/review.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { api } from '../data/api.ts';
import { useReading, type Reading } from '../data/use-call.ts';
import { useReturn } from '../ui/use-return.ts';

const NO_DIFF: Diff = { files: [], total: { files: 0, additions: 0, deletions: 0 }, range: null };

/** A review and the diff that its comments were placed in. The two only ever change together. */
export interface Shown {
  scope: Scope;
  review: Review;
  diff: Diff;
}

export function useReview({ id, project, tree, status, steps, base }: TaskSummary, scope: Scope): Reading<Shown> {
  // Two trees never change, so their diff is read once however often the review is.
  const known = useRef<{ range: DiffRange; diff: Promise<Diff> }>(null);
  function diffOf(range: DiffRange): Promise<Diff> {
    if (known.current?.range.from === range.from && known.current.range.to === range.to) return known.current.diff;
    const diff = api.call('objects.diff', { project, ...range });
    known.current = { range, diff };
    diff.catch(() => (known.current = null));
    return diff;
  }

  const verdicts = steps.map(({ verdict }) => verdict);
  const reading = useReading(
    id,
    async (signal) => {
      const review = await api.call('review.get', { id, ...scope }, signal);
      return { scope, review, diff: review.range ? await diffOf(review.range) : NO_DIFF };
    },
    { revision: JSON.stringify([scope, tree, status, verdicts, base]) },
  );
  useReturn(reading.reload);
  return reading;
}
