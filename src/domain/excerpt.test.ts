import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Excerpt, EXCERPT_CHARACTERS } from './excerpt.ts';

test('keeps a short text whole and both ends of a long one, however it arrives', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 9000 })), (sizes) => {
      const pieces = sizes.map((size, at) => `${at};`.repeat(size).slice(0, size));
      const whole = pieces.join('');
      const kept = pieces.reduce((excerpt, piece) => excerpt.add(piece), new Excerpt()).toString();
      const gap = `\n[… ${whole.length - EXCERPT_CHARACTERS} characters left out …]\n`;
      expect(kept).toBe(whole.length <= EXCERPT_CHARACTERS ? whole : whole.slice(0, 4000) + gap + whole.slice(-12_000));
    }),
    { seed: 7 },
  );
});
