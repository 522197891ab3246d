import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { routingFile } from '../../../test/accounts/routing-file.ts';
import { checkRouting } from './check.ts';

const changed = (change) => {
  const file = routingFile();
  change(file);
  return checkRouting(file, ['tester']);
};

test('an unknown key only warns', () => {
  expect(changed((file) => (file.rows[1].nevr = []))).toMatchObject({
    errors: [],
    warnings: [expect.stringMatching(/^rows\.1\.nevr:/)],
  });
});

test.each([
  ['never', (file) => (file.rows[0].never = [{ tool: 'pi', tier: 'cheap' }])],
  ['local-never-writes', (file) => (file.lanes['pi/small'].local = true)],
  ['tool-limits', (file) => (file.rows[0].writes = false)],
  ['tool-limits', (file) => (file.lanes['pi/small'].enforcesToolLimits = true)],
  ['security-minimum', (file) => file.rows[2].lanes.push('claude/haiku')],
  ['security-minimum', (file) => (file.rows[1].workflows = ['deploy.yaml'])],
  ['security-minimum', (file) => (file.rows[3].narrows = 'audit')],
  ['reserved', (file) => file.rows[0].lanes.push('claude/rare')],
  ['ref', (file) => file.rows[0].lanes.push('claude/nothing')],
  ['ref', (file) => ([file.rows[0].narrows, file.rows[3].narrows] = ['sync', 'fix'])],
  ['ref', (file) => file.globalBans.shift()],
  ['login', (file) => file.tools.claude.rotation.push('default')],
  ['login', (file) => file.tools.claude.rotation.push('tester')],
  ['shape', (file) => (file.tieRule = 'Run `this`')],
  ['shape', (file) => delete file.lanes['pi/small'].local],
])('refuses a file for %s (%#)', (code, change) => {
  const { routing, errors } = changed(change);
  expect([routing, [...new Set(errors.map((error) => /^\[(.+?)\]/.exec(error)[1]))]]).toEqual([null, [code]]);
});

test('any value in any place gives a routing or errors, and never an exception', async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('constructor', 'fix', 'claude/opus', ['fix']));
  await fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), value, (path, replacement) => {
      const { routing, errors } = changed((file) => {
        let [holder, key] = [{ file }, 'file'];
        for (const at of path) {
          const keys = holder[key] instanceof Object ? Object.keys(holder[key]) : [];
          if (keys.length > 0) [holder, key] = [holder[key], keys[at % keys.length]];
        }
        holder[key] = replacement;
      });
      expect(routing === null).toBe(errors.length > 0);
    }),
    { seed: 6, numRuns: 500 },
  );
});
