import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { followLines, hunksOf, splitLines, withoutHunk } from './hunks.ts';

/** Alternating stretches: lines that stay, lines that go and lines that come. All lines differ. */
const edits = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(3), fc.nat(3)), { maxLength: 5 })
  .map((parts) => {
    const [before, after, hunks] = [[], [], []];
    let serial = 0;
    const fresh = (count) => Array.from({ length: count }, () => `${serial++}\r\n`);
    for (const [kept, gone, come] of parts) {
      if (gone + come > 0) {
        hunks.push({
          before: { start: before.length + 1, count: gone },
          after: { start: after.length + 1, count: come },
        });
      }
      const same = fresh(kept);
      before.push(...fresh(gone), ...same);
      after.push(...fresh(come), ...same);
    }
    return { before, after, hunks };
  });

it('follows lines that are intact, and calls every other range changed', async () => {
  await fc.assert(
    fc.property(edits, fc.nat(), fc.nat(3), ({ before, after, hunks }, at, more) => {
      fc.pre(before.length > 0);
      const start = (at % before.length) + 1;
      const end = Math.min(start + more, before.length);
      const followed = followLines({ start, end }, hunks);
      const own = before.slice(start - 1, end);
      const isIntact = own.every((line, index) => after[after.indexOf(own[0]) + index] === line);
      expect(followed.changed).toBe(!isIntact);
      expect(followed.start <= followed.end && followed.end <= after.length).toBe(true);
      const there = after.slice(Math.max(followed.start - 1, 0), followed.end);
      expect(there).toEqual(expect.arrayContaining(own.filter((line) => after.includes(line))));
    }),
    { seed: 7, numRuns: 400 },
  );
});

it('gives the old text back when every hunk is taken out, last first', async () => {
  await fc.assert(
    fc.property(edits, ({ before, after, hunks }) => {
      const back = hunks.reduceRight(
        (text, hunk) => withoutHunk({ before: before.join(''), after: text }, hunk),
        after.join(''),
      );
      expect(back).toBe(before.join(''));
    }),
    { seed: 7 },
  );
});

it('reads headers in all their forms, and none from the content', () => {
  expect(hunksOf('--- a\n@@ -3,0 +4 @@ f\n+x\r@@ -9 +9 @@\n@@ -7,2 +7,0 @@\n')).toEqual([
    { before: { start: 4, count: 0 }, after: { start: 4, count: 1 } },
    { before: { start: 7, count: 2 }, after: { start: 8, count: 0 } },
  ]);
  expect(splitLines('a\r\n\nb')).toEqual(['a\r\n', '\n', 'b']);
});
