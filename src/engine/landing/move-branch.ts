import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { nameSome } from '../../domain/landing-rules.ts';
import { hasCheckedOut, listCheckouts, operationOn } from '../../git/checkouts.ts';
import { readPlainFile } from '../../git/plain-file.ts';
import { displayPath, type RawPath } from '../../git/raw-path.ts';
import { BRANCH_PREFIX, resolveCommit } from '../../git/refs.ts';
import { objectStore, type Repository } from '../../git/repository.ts';
import { CheckoutUpdate, InTheWay, type Move, type PathsByCheckout } from './checkout-update.ts';

export interface BranchMove extends Move {
  branch: string;
}

/**
 * Moves a branch of the user's, only if it is still at `from`, and the checkouts that have it out. The caller has
 * journalled the move, and calls `finishMove` if this throws or dies. Returns what is left for the user, if anything.
 */
export async function moveBranch(
  repository: Repository,
  move: BranchMove,
  { reflog, onPrepared }: { reflog: string; onPrepared?: (alreadyThere: PathsByCheckout) => Promise<unknown> },
): Promise<string | null> {
  const ref = BRANCH_PREFIX + move.branch;
  const checkouts = await listCheckouts(repository);
  for (const checkout of checkouts) {
    const operation = operationOn(checkout, ref);
    if (operation)
      throw new SkeinError('conflict', `${checkout.root} is in the middle of a ${operation}. End that first`);
  }
  const updates = checkouts.filter((each) => hasCheckedOut(each, ref)).map((each) => new CheckoutUpdate(each, move));
  for (const update of updates) {
    const blocked = await update.prepare();
    if (blocked.length > 0) throw new InTheWay(update.root, blocked);
  }
  const ahead = updates.filter(({ alreadyThere }) => alreadyThere.length > 0);
  if (ahead.length > 0) await onPrepared?.(Object.fromEntries(ahead.map((each) => [each.root, each.alreadyThere])));
  if (checkouts.filter((each) => hasCheckedOut(each, ref)).length !== updates.length) {
    throw new SkeinError('conflict', 'A checkout has just switched branches. Try again');
  }
  await objectStore(repository).run(['update-ref', '--no-deref', '-m', reflog, ref, move.to, move.from]);
  const notes: string[] = [];
  for (const update of updates) {
    notes.push(...keptIn(update, await update.apply()));
    await update.release();
  }
  return notes.join(' ') || null;
}

/** After a move that broke off: the checkouts follow the branch if it has moved, and are left as they were if not. */
export async function finishMove(repository: Repository, move: BranchMove): Promise<string | null> {
  const ref = BRANCH_PREFIX + move.branch;
  const hasMoved = (await resolveCommit(objectStore(repository), ref)) === move.to;
  const notes: string[] = [];
  for (const checkout of await listCheckouts(repository)) {
    const update = new CheckoutUpdate(checkout, move);
    try {
      if (hasMoved && hasCheckedOut(checkout, ref)) {
        notes.push(...keptIn(update, [...(await update.prepare()), ...(await update.apply())]));
      }
    } catch (error) {
      const remedy = `git read-tree -m -u ${move.from} ${move.to}`;
      notes.push(`${checkout.root} was not brought up to date (${messageOf(error)}). Run there: ${remedy}`);
    }
    await update.release();
  }
  return notes.join(' ') || null;
}

/** A killed `git update-ref` leaves its locks: empty, or with the commit that it was about to write. */
export function removeRefLocks({ commonDir }: Repository, { branch, to }: BranchMove): void {
  for (const name of [BRANCH_PREFIX + branch, 'HEAD']) {
    const lock = join(commonDir, `${name}.lock`);
    if (['', to].includes(readPlainFile(lock)?.trim() ?? 'none')) rmSync(lock);
  }
}

function keptIn({ root }: CheckoutUpdate, paths: readonly RawPath[]): string[] {
  if (paths.length === 0) return [];
  return [
    `${nameSome(paths.map(displayPath))} in ${root} changed meanwhile, and stayed as you left it. See "git diff".`,
  ];
}
