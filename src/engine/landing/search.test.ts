import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findGreenChain, type Finding } from './search.ts';
import { plainCheck } from './trial.ts';

const IDS = 'abcdefgh'.split('');
const groups = fc.array(fc.subarray(IDS, { minLength: 1, maxLength: 2 }), { maxLength: 3 });

/** A commit is the letters of its tasks. It conflicts, or fails, when it holds all of a group. */
async function search(order: string[], conflicting: string[][], breaking: string[][]) {
  const holdsOne = (of: string[][], commit: string) => of.some((group) => group.every((id) => commit.includes(id)));
  const tests: string[] = [];
  let findings: ReadonlyMap<string, Finding> = new Map();
  const chain = await findGreenChain(
    {
      ref: 'main',
      tip: '',
      combine: async (id, onto) => (holdsOne(conflicting, onto + id) ? { conflicts: ['file'] } : { commit: onto + id }),
      parentOf: () => undefined,
      touches: () => true,
      checksOf: () => [plainCheck('test')],
      async test(commit) {
        tests.push(commit);
        return holdsOne(breaking, commit) ? { name: 'Check', command: 'test', error: '', output: '' } : null;
      },
      onNews: (_chain, news) => (findings = news),
    },
    order,
  );
  return { chain, tests, findings, fails: (commit: string) => holdsOne(breaking, commit) };
}

test('what lands was tested as it is, every task is accounted for, and only one that tips a result is blamed', async () => {
  const property = fc.property(fc.shuffledSubarray(IDS), groups, groups, async (order, conflicting, breaking) => {
    const { chain, tests, findings, fails } = await search(order, conflicting, breaking);
    const commit = chain.at(-1)?.commit;
    if (commit !== undefined) expect([tests.includes(commit), fails(commit)]).toEqual([true, false]);
    expect([...chain.map(({ id }) => id), ...findings.keys()].toSorted()).toEqual(order.toSorted());
    expect(new Set(tests).size).toBe(tests.length);
    for (const [id, { verdict, with: ahead = [] }] of findings) {
      if (verdict === 'failed') expect([fails(ahead.join('')), fails(ahead.join('') + id)]).toEqual([false, true]);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('green tasks take one test, one fault takes a few, and a red base is not searched task by task', async () => {
  expect((await search(IDS, [], [])).tests).toHaveLength(1);
  expect((await search(IDS, [], [['b', 'f']])).tests).toHaveLength(5);
  const { tests, findings } = await search(IDS, [], [[]]);
  expect(tests).toHaveLength(6);
  expect(findings.get('h')?.problem).toBe('cannot be judged, since "Check" fails on main already');
});
