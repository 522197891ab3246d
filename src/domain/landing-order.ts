export interface Orderable {
  id: string;
  /** It builds on commits that the branch does not have yet, so on others of the same landing. */
  isStacked: boolean;
  /** How many of the others it conflicts with. */
  conflicts: number;
}

/** A task that conflicts with many would shut them all out by going first. Ties keep the order given. */
export function proposeOrder<Task extends Orderable>(tasks: readonly Task[]): Task[] {
  return tasks.toSorted((a, b) => Number(a.isStacked) - Number(b.isStacked) || a.conflicts - b.conflicts);
}

/** By halving: an index that fails while the one before it passes. `passing` may be -1, and `failing` is known to. */
export async function findBreak(
  { passing, failing }: { passing: number; failing: number },
  passes: (index: number) => Promise<boolean>,
): Promise<number> {
  if (failing - passing <= 1) return failing;
  const middle = Math.ceil((passing + failing) / 2);
  return findBreak((await passes(middle)) ? { passing: middle, failing } : { passing, failing: middle }, passes);
}
