import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from './line-splitter.ts';

function split(bytes, cuts, maxBytes) {
  const seen = [];
  const splitter = new LineSplitter(
    { onLine: (line) => seen.push(line), onOversized: (size) => seen.push(size) },
    maxBytes,
  );
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).toSorted((a, b) => a - b), bytes.length];
  for (let index = 1; index < edges.length; index++) splitter.push(bytes.subarray(edges[index - 1], edges[index]));
  splitter.end();
  return seen;
}

const line = fc.string({ unit: fc.constantFrom('a', ' ', '\r', '\u2028', '\u2029', 'é', '指', '😀'), maxLength: 12 });

test('lines arrive whole however the bytes are cut, and one past the limit costs no other', async () => {
  await fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat()), fc.integer({ min: 1, max: 50 }), (lines, cuts, limit) => {
      const expected = lines
        .filter(Boolean)
        .map((text) => (Buffer.byteLength(text) > limit ? Buffer.byteLength(text) : text));
      expect(split(Buffer.from(lines.join('\n')), cuts, limit)).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('bytes that are not UTF-8 spoil only their own line', () => {
  expect(split(Buffer.from([0xff, 0xe6, 0x0a, 0x6f, 0x6b]), [2])).toEqual(['\uFFFD\uFFFD', 'ok']);
});
