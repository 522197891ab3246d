import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../test/support/scratch-repository.ts';
import { footprintOf, mayConflict } from './footprint.ts';
import { Merger } from './merger.ts';
import { buildTree, listChanges } from './trees.ts';

const FILES = ['top', 'a/one', 'b/one', 'b/c/two'];
const TARGETS = ['new', 'a/new', 'b/c/new', 'd/one', 'd/two', 'd', 'a', 'top/in', 'top'];

/** A file that moves, is copied or is deleted. */
const edit = fc.record({
  from: fc.constantFrom(...FILES),
  to: fc.option(fc.constantFrom(...TARGETS)),
  keep: fc.boolean(),
});

test('changes whose footprints do not meet always merge cleanly', async () => {
  const checkout = scratchRepository(Object.fromEntries(FILES.map((path) => [path, `${path}\n`.repeat(9)])));
  const merger = new Merger({ root: checkout.root, commonDir: checkout.path('.git') });
  const base = checkout.git('rev-parse', 'HEAD');
  const entries = new Map(
    FILES.map((path) => [path, { mode: '100644', id: checkout.git('rev-parse', `HEAD:${path}`) }]),
  );
  async function side({ from, to, keep }: { from: string; to: string | null; keep: boolean }) {
    const entry = entries.get(from)!;
    const changes = [
      ...(keep ? [] : [{ path: from, before: entry, after: null }]),
      ...(to === null ? [] : [{ path: to, before: null, after: entry }]),
    ];
    const tree = await buildTree(merger.objects, checkout.path('.git/scratch'), { base, changes, side: 'after' });
    return { tree, footprint: footprintOf(await listChanges(merger.objects, base, tree)) };
  }
  let apart = 0;
  const renamedFolder = [
    { from: 'a/one', to: 'd/one', keep: false },
    { from: 'top', to: 'a/new', keep: true },
  ] as const;
  const property = fc.property(edit, edit, async (one, other) => {
    const [a, b] = await Promise.all([side(one), side(other)]);
    if (mayConflict(a.footprint, b.footprint)) return;
    apart++;
    expect((await merger.merge({ base, ours: a.tree, theirs: b.tree })).clean).toBe(true);
  });
  await fc.assert(property, { seed: 7, numRuns: 40, examples: [[...renamedFolder]] });
  expect(apart).toBeGreaterThan(10);
});
