import { useMemo, useState } from 'react';
import type { FileDiff } from '../../domain/diff.ts';
import type { Review } from '../../domain/review.ts';
import { api } from '../data/api.ts';
import { attempt } from '../ui/toasts.ts';

type Marks = Review['viewed'];

export interface Viewed {
  isViewed: (file: FileDiff) => boolean;
  /** Whether it was marked, and has changed since. */
  hasLapsed: (file: FileDiff) => boolean;
  mark: (file: FileDiff, viewed: boolean) => void;
}

/** A mark shows at once. The review is read again when the engine has answered, which also undoes one that failed. */
export function useViewed(id: string, { viewed: stored, range }: Review, reload: () => void): Viewed {
  const [ahead, setAhead] = useState<{ marks: Marks; pending: number; of: Marks } | null>(null);
  const marks = ahead && (ahead.pending > 0 || ahead.of === stored) ? ahead.marks : stored;
  const blobs = useMemo(() => new Map(marks.map(({ path, blob }) => [path, blob])), [marks]);
  const isViewed = useMemo(() => (file: FileDiff) => blobs.get(file.path) === (file.after?.id ?? null), [blobs]);

  function mark({ path, after }: FileDiff, viewed: boolean): void {
    const others = marks.filter((other) => other.path !== path);
    const wanted = viewed ? [...others, { path, blob: after?.id ?? null }] : others;
    setAhead((before) => ({ marks: wanted, pending: (before?.pending ?? 0) + 1, of: stored }));
    void attempt(api.call('review.viewed', { id, path, clear: !viewed, range: range ?? undefined })).then(() => {
      setAhead((before) => before && { ...before, pending: before.pending - 1 });
      reload();
    });
  }
  return { isViewed, hasLapsed: (file) => blobs.has(file.path) && !isViewed(file), mark };
}
