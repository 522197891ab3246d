import { findBreak } from '../../domain/landing-order.ts';
import { nameSome } from '../../domain/landing-rules.ts';
import type { CheckFailure, LandingEntry } from '../../domain/landing.ts';
import type { CheckStep } from '../../domain/workflow.ts';

export type Finding = Pick<LandingEntry, 'verdict'> & Partial<LandingEntry>;

/** A task in the combined result, and that result up to it. */
export interface Link {
  id: string;
  commit: string;
}

export interface Bench {
  ref: string;
  tip: string;
  /** The same task on the same commit gives the same commit. */
  combine(id: string, onto: string): Promise<{ commit: string } | { conflicts: string[] }>;
  /** The task that must be ahead of it in the result, if any. */
  parentOf(id: string): string | undefined;
  touches(id: string, files: readonly string[]): boolean;
  checksOf(ids: readonly string[]): CheckStep[];
  test(commit: string, checks: CheckStep[], purpose: string): Promise<CheckFailure | null>;
  /** The chain as it stands, and all that is known of the tasks outside it. */
  onNews(chain: readonly Link[], findings: ReadonlyMap<string, Finding>): void;
}

/**
 * Takes the tasks in order, and leaves out those that conflict or break a check, until the rest pass together.
 * Returns that chain, whose last commit has been tested as it is.
 */
export async function findGreenChain(bench: Bench, order: readonly string[]): Promise<Link[]> {
  const broken = new Map<string, Finding>();
  const failsOnBase = new Set<string>();
  const results = new Map<string, CheckFailure | null>();
  const keyOf = (commit: string, checks: CheckStep[]): string => JSON.stringify([commit, checks.map((c) => c.command)]);
  async function test(commit: string, checks: CheckStep[], purpose: string): Promise<CheckFailure | null> {
    const key = keyOf(commit, checks);
    if (!results.has(key)) results.set(key, checks.length > 0 ? await bench.test(commit, checks, purpose) : null);
    return results.get(key) ?? null;
  }

  for (;;) {
    const { chain, conflicts } = await build(
      bench,
      order.filter((id) => !broken.has(id)),
    );
    bench.onNews(chain, new Map([...conflicts, ...broken]));
    const ids = chain.map(({ id }) => id);
    // A task's check may need the task's own files, so it applies only where the task does.
    const checksTo = (index: number): CheckStep[] => bench.checksOf(ids.slice(0, index + 1));
    const testTo = (index: number): Promise<CheckFailure | null> =>
      test(chain[index]!.commit, checksTo(index), purposeOf(index + 1, chain.length));
    const ofAll = chain.length > 0 ? await testTo(chain.length - 1) : null;
    if (ofAll === null) return chain;
    // Halving would blame each task in turn for what the base does.
    if (failsOnBase.has(ofAll.command)) {
      const problem = `cannot be judged, since "${ofAll.name}" fails on ${bench.ref} already`;
      const runsIt = (id: string): boolean => bench.checksOf([id]).some(({ command }) => command === ofAll.command);
      const unjudged = ids.some(runsIt) ? ids.filter(runsIt) : ids;
      for (const id of unjudged) broken.set(id, { verdict: 'refused', problem });
      continue;
    }

    const passing = chain.findLastIndex(({ commit }, index) => results.get(keyOf(commit, checksTo(index))) === null);
    const at = await findBreak({ passing, failing: chain.length - 1 }, async (index) => (await testTo(index)) === null);
    const failure = (await testTo(at))!;
    const ofBase = at === 0 ? await test(bench.tip, checksTo(0), `Testing ${bench.ref} alone`) : null;
    const isBaseBroken = ofBase?.command === failure.command;
    if (isBaseBroken) failsOnBase.add(failure.command);
    const where = at === 0 ? `on ${bench.ref}` : `on top of ${nameSome(ids.slice(0, at))}`;
    const problem = `fails "${failure.name}" ${where}${isBaseBroken ? ', where that check fails without it too' : ''}`;
    broken.set(ids[at]!, { verdict: 'failed', problem, failure, with: ids.slice(0, at) });
  }
}

function purposeOf(count: number, total: number): string {
  if (count < total) return `Looking for the task at fault, with the first ${count} of ${total}`;
  return total === 1 ? 'Testing the result' : `Testing ${total} tasks together`;
}

/** A task that conflicts or lacks its parent is tried again after the others, since it may be built on one of them. */
async function build(
  bench: Bench,
  order: readonly string[],
): Promise<{ chain: Link[]; conflicts: Map<string, Finding> }> {
  const chain: Link[] = [];
  let left = order;
  for (;;) {
    const conflicts = new Map<string, Finding>();
    for (const id of left) {
      const parent = bench.parentOf(id);
      if (parent !== undefined && !chain.some((link) => link.id === parent)) {
        conflicts.set(id, { verdict: 'refused', problem: `builds on ${parent}, which has to land first` });
        continue;
      }
      const result = await bench.combine(id, chain.at(-1)?.commit ?? bench.tip);
      if ('commit' in result) {
        chain.push({ id, commit: result.commit });
        continue;
      }
      const files = result.conflicts;
      const others = chain.map((link) => link.id).filter((other) => bench.touches(other, files));
      const problem = `conflicts with ${nameSome(others) || bench.ref}${files.length > 0 ? ` in ${nameSome(files)}` : ''}`;
      conflicts.set(id, { verdict: 'conflict', problem, files, with: others });
    }
    if (conflicts.size === 0 || conflicts.size === left.length) return { chain, conflicts };
    left = [...conflicts.keys()];
  }
}
