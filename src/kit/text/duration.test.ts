import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from './duration.ts';

test.each([
  ['90s', 90_000],
  ['30 M', 1_800_000],
  ['1.5h', 5_400_000],
  ['None', null],
])('%s is %s ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['30', '0s', '-1m', '597h', '1d', '1h30m', '1,5h', '1.500s', ''])('"%s" is not a duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('any duration reads back as it was written', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 596 }), fc.constantFrom(1, 1000, 60_000, 3_600_000), (count, unit) => {
      expect(parseDuration(formatDuration(count * unit))).toBe(count * unit);
    }),
    { seed: 1 },
  );
});
