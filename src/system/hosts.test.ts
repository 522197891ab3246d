import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowsAddress, formatAddress, parseAddress } from './hosts.ts';

test.each([
  ['example.com', 'EXAMPLE.com.:443', true],
  ['example.com', 'example.com:22', false],
  ['example.com', 'example.com.other.test:443', false],
  ['example.com', 'http://example.com@other.test/', false],
  ['*.example.com', 'a.b.example.com:80', true],
  ['*.example.com', 'badexample.com:443', false],
  ['*.example.com', 'example.com:443', false],
  ['https://example.com/v1', 'example.com:80', false],
  ['localhost:5432', '[::1]:5432', true],
  ['http://127.0.0.1:8080', '127.1:8080', true],
  ['http://127.0.0.1:8080', '127.0.0.1:8081', false],
])('%s against %s: %s', (entry, wanted, allowed) => {
  expect(allowsAddress([entry], parseAddress(wanted))).toBe(allowed);
});

test('any text is refused, or read as an address that is written and read back as itself', async () => {
  const part = fc.constantFrom('a', 'B', '.', ':', '80', '[', ']', '::1', '/', '@', ' ', '*', 'é', 'http://', '127');
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 7 }), (parts) => {
      const address = parseAddress(parts.join(''));
      if (address !== null) expect(parseAddress(formatAddress(address))).toEqual(address);
    }),
    { seed: 5, numRuns: 3000 },
  );
});
