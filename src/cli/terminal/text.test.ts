import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asLine, asOutputLine, asText } from './text.ts';

describe('foreign text', () => {
  it('keeps no control character but line feed and tab', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.integer({ min: 0, max: 0xff }).map(String.fromCharCode) }), (text) => {
        for (const safe of [asText, asLine, asOutputLine]) expect(safe(text)).not.toMatch(/[^\P{Cc}\n\t]/u);
      }),
      { seed: 1 },
    );
  });

  it('hides nothing behind a sequence, a carriage return or a change of direction', () => {
    expect(asText('ls \u001b]0;; rm x\u0007\rpwd\u202e')).toBe('ls ␛]0;; rm x␇␍pwd\ufffd');
  });

  it("shows a program's line as it was last drawn, without colour", () => {
    expect(asOutputLine('10%\r\u001b[2K\u001b[32m100%\u001b[0m\r')).toBe('100%');
  });
});
