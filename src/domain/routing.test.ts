import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterRefusal, afterSuccess, blockedUntil, isStaleReading, UNKNOWN_QUOTA, withReadings } from './quota.ts';
import { chooseRoute } from './routing.ts';

const HOUR = 3_600_000;
const window = (usedPercent, hours, more) => ({
  name: `${hours}h`,
  usedPercent,
  resetsAt: hours * HOUR,
  model: null,
  ...more,
});
const quotaOf = (...windows) => withReadings(UNKNOWN_QUOTA, windows, 0);
const candidate = (id, quota = UNKNOWN_QUOTA, more) => {
  const [backend, account] = id.split('/');
  return {
    route: { backend, account, model: null, effort: null },
    quota,
    unusable: null,
    activeTurns: 0,
    maxTurns: null,
    ...more,
  };
};
const pick = (candidates, session = null) => chooseRoute(candidates, session, 0).choice?.route.account;

test('a block lasts until the later reset, although its percentage has gone stale', () => {
  const quota = quotaOf(window(100, 5), window(100, 50));
  expect([
    isStaleReading(quota.readings[0], HOUR),
    blockedUntil(quota, null, 6 * HOUR),
    blockedUntil(quota, null, 50 * HOUR),
  ]).toEqual([true, 50 * HOUR, null]);
});

test('a one-model limit blocks that model, and the default model only once that was refused', () => {
  const quota = quotaOf(window(100, 5, { model: 'opus' }));
  expect(['claude-Opus-5', 'sonnet', null].map((model) => blockedUntil(quota, model, 0))).toEqual([
    5 * HOUR,
    null,
    null,
  ]);
  expect([null, 'sonnet'].map((model) => blockedUntil(afterRefusal(quota, null, 0), model, 0))).toEqual([
    5 * HOUR,
    null,
  ]);
});

test("a passing refusal of one model does not wait for another model's reset", () => {
  const quota = afterRefusal(quotaOf(window(100, 168, { model: 'opus' })), 'sonnet', 0);
  expect(['sonnet', 'haiku'].map((model) => blockedUntil(quota, model, 0))).toEqual([60_000, null]);
});

test('refusals with no reset are retried later and later, up to half an hour, until one turn succeeds', () => {
  let [quota, now] = [UNKNOWN_QUOTA, 0];
  const minutes = Array.from({ length: 7 }, () => {
    quota = afterRefusal(quota, null, now);
    const from = now;
    now = blockedUntil(quota, null, now);
    return (now - from) / 60_000;
  });
  expect([minutes, afterSuccess(quota)]).toEqual([[1, 2, 4, 8, 16, 30, 30], UNKNOWN_QUOTA]);
});

test("work goes where headroom expires soonest, else in the user's order, and last to one nearly spent", () => {
  expect(pick([candidate('x/a'), candidate('x/b')])).toBe('a');
  expect(pick([candidate('x/a', quotaOf(window(50, 4))), candidate('x/b', quotaOf(window(50, 1)))])).toBe('b');
  expect(pick([candidate('x/a', quotaOf(window(98, 0.01))), candidate('x/b')])).toBe('b');
});

test('an account whose window has reset gets one turn to start the next, and one that never reported does not', () => {
  const inUse = candidate('x/a', quotaOf(window(10, 5)));
  const reset = withReadings(UNKNOWN_QUOTA, [window(90, -1), window(90, 100)], -2 * HOUR);
  expect(pick([inUse, candidate('x/b', reset)])).toBe('b');
  expect(pick([inUse, candidate('x/b', reset, { activeTurns: 1 })])).toBe('a');
  expect(pick([inUse, candidate('x/b', withReadings(reset, [window(91, 100)], 0))])).toBe('a');
  expect(pick([inUse, candidate('x/key')])).toBe('a');
});

test("a row's later lane is used only while no earlier one can be", () => {
  const inLane = (lane, { route, ...rest }) => ({ ...rest, route: { ...route, lane } });
  const second = inLane(1, candidate('y/c', quotaOf(window(0, 1))));
  expect(pick([inLane(0, candidate('x/a', quotaOf(window(90, 100)))), second])).toBe('a');
  expect(pick([inLane(0, candidate('x/a', quotaOf(window(100, 100)))), second])).toBe('c');
});

test('a session stays on its account, then on its backend', () => {
  const tempting = candidate('y/c', quotaOf(window(0, 1)));
  const session = { backend: 'x', account: 'b' };
  expect(pick([tempting, candidate('x/a'), candidate('x/b')], session)).toBe('b');
  expect(pick([tempting, candidate('x/a'), candidate('x/b', quotaOf(window(100, 1)))], session)).toBe('a');
});

test('the choice is always a listed route that is open, and there is one whenever one is open', async () => {
  const drawn = fc.record({
    windows: fc.array(fc.tuple(fc.constantFrom(0, 40, 99, 100), fc.integer({ min: -2, max: 100 })), { maxLength: 2 }),
    unusable: fc.constantFrom(null, null, 'is disabled'),
    activeTurns: fc.nat(2),
    maxTurns: fc.constantFrom(null, 1, 2),
  });
  await fc.assert(
    fc.property(fc.array(drawn, { maxLength: 5 }), (all) => {
      const candidates = all.map(({ windows, ...more }, at) =>
        candidate(`x/${at}`, quotaOf(...windows.map(([used, hours], name) => window(used, hours, { name }))), more),
      );
      const isOpen = ({ windows, unusable, activeTurns, maxTurns }) =>
        unusable === null &&
        activeTurns < (maxTurns ?? Infinity) &&
        windows.every(([used, hours]) => used < 100 || hours <= 0);
      const chosen = pick(candidates);
      expect(chosen === undefined ? !all.some(isOpen) : isOpen(all[chosen])).toBe(true);
    }),
    { seed: 8, numRuns: 400 },
  );
});
