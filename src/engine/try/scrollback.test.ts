import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scrollback } from './scrollback.ts';

test('a reader gets the true end of the output, and is told exactly how much it missed', async () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 60 });
  await fc.assert(
    fc.property(fc.array(fc.tuple(piece, fc.boolean())), (steps) => {
      const scrollback = new Scrollback(16);
      let [whole, after] = ['', 0];
      for (const [text, reads] of steps) {
        scrollback.add(text);
        whole += text;
        const kept = scrollback.read(0).text.length;
        expect(kept).toBeLessThanOrEqual(32);
        expect(kept).toBeGreaterThanOrEqual(Math.min(16, whole.length));
        if (!reads) continue;
        const read = scrollback.read(after);
        expect(read.text).toBe(whole.slice(after + read.skipped));
        after = read.next;
        expect(after).toBe(whole.length);
      }
    }),
    { seed: 7 },
  );
});
