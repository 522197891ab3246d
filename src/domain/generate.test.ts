import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GenerateRequest, parseModelKey } from './generate.ts';

test('a model key keeps the slashes of its model', async () => {
  const names = fc.array(fc.stringMatching(/^m[\w.:-]{0,8}\d$/), { minLength: 1, maxLength: 3 });
  const property = fc.property(names, fc.constantFrom(null, 'low', 'xhigh'), (parts, effort) => {
    const key = ['native', ...parts, ...(effort ? [effort] : [])].join('/');
    expect(parseModelKey(key)).toEqual({ backend: 'native', model: parts.join('/'), effort });
  });
  await fc.assert(property, { seed: 1 });
});

test.for([{ prompt: ' ' }, { prompt: 'a\0' }, { prompt: '\ud800' }, { model: 'claude/--help' }, { timeoutMs: 999 }])(
  'a request with %j is refused',
  (wrong) => {
    const request = { version: 1, account: 'a', model: 'claude/b', prompt: 'c', timeoutMs: 1000, maxOutputBytes: 1 };
    const passes = (given: object) => GenerateRequest.safeParse(given).success;
    expect([passes(request), passes({ ...request, ...wrong })]).toEqual([true, false]);
  },
);
