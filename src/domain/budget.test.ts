import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatBudget, parseBudget } from './budget.ts';

test.each([
  ['5', 5, 'usd'],
  [' $2.50 ', 2.5, 'usd'],
  ['.5 USD', 0.5, 'usd'],
  ['500K Tokens', 500_000, 'tokens'],
  ['1.5m tokens', 1_500_000, 'tokens'],
])('reads %j', (text, amount, unit) => expect(parseBudget(text)).toEqual({ amount, unit }));

test.each(['', '0', '-1', '1,500', '1.500 tokens', '5k', '€5', '1e3'])('refuses %j', (text) =>
  expect(parseBudget(text)).toBeUndefined(),
);

test('a budget reads back as it was written', async () => {
  const budgets = fc.oneof(
    fc.integer({ min: 1, max: 1e7 }).map((hundredths) => ({ amount: hundredths / 10_000, unit: 'usd' })),
    fc.integer({ min: 1 }).map((amount) => ({ amount, unit: 'tokens' })),
  );
  await fc.assert(
    fc.property(budgets, (budget) => {
      expect(parseBudget(formatBudget(budget))).toEqual(budget);
    }),
    { seed: 9 },
  );
});
