import type { DiffRange } from '../../domain/diff.ts';
import { SkeinError } from '../../domain/errors.ts';
import type { Review } from '../../domain/review.ts';
import { displayPath } from '../../git/raw-path.ts';
import { listFilePairs, type FilePair } from '../../git/tree-diff.ts';
import type { Desk } from './desk.ts';

/** A mark belongs to the content that was seen, so it lapses when the file changes. */
export async function markViewed(
  desk: Desk,
  { path, clear, range }: { path: string; clear?: boolean; range?: DiffRange },
): Promise<Pick<Review, 'viewed'>> {
  const marks = clear
    ? []
    : [{ path, blob: (await changedFile(desk, await desk.seen(range), path)).after?.id ?? null }];
  await desk.stored.save(({ viewed }) => ({ viewed: [...viewed.filter((mark) => mark.path !== path), ...marks] }));
  return { viewed: desk.stored.read().viewed };
}

export async function markReviewed(desk: Desk, seen: DiffRange | undefined): Promise<NonNullable<Review['reviewed']>> {
  const range = await desk.seen(seen);
  await desk.keep(range.from, range.to);
  const reviewed = { range, at: new Date().toISOString() };
  await desk.stored.save(() => ({ reviewed }));
  return reviewed;
}

export async function changedFile(desk: Desk, range: DiffRange, path: string): Promise<FilePair> {
  const pair = (await listFilePairs(await desk.git(), range)).find((each) => displayPath(each.path) === path);
  if (pair === undefined) throw new SkeinError('not_found', `${path} is not among the changes of task ${desk.id}`);
  return pair;
}
