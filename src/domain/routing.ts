import { blockedUntil, hasIdleWindow, readingsFor, type Quota } from './quota.ts';
import type { Route } from './route.ts';

const HOUR_MS = 3_600_000;
/** With less left than this, a turn is likely to be cut off, so the account is used only when no other can be. */
const NEARLY_SPENT_PERCENT = 5;

export interface Candidate {
  route: Route;
  /** Why the account cannot be used at all, or null. */
  unusable: string | null;
  quota: Quota;
  activeTurns: number;
  maxTurns: number | null;
}

export type Obstacle =
  | { route: Route; kind: 'unusable'; detail: string }
  | { route: Route; kind: 'quota'; until: number }
  | { route: Route; kind: 'busy' };

export type Grounds =
  | { kind: 'only' | 'session' | 'listed' | 'idle' | 'nearly-spent' }
  | { kind: 'expiring'; leftPercent: number; resetsAt: number };

export interface Decision {
  choice: { route: Route; grounds: Grounds } | null;
  passedOver: Obstacle[];
}

/**
 * Picks among the routes that the user listed, and never another. A step with a session stays where it is while it can,
 * then on its backend. Otherwise work goes where allowance would be lost soonest if it were not used.
 */
export function chooseRoute(
  candidates: readonly Candidate[],
  session: Pick<Route, 'backend' | 'account'> | null,
  now: number,
): Decision {
  const obstacles = candidates.map((candidate) => obstacleOf(candidate, now));
  const passedOver = obstacles.filter((obstacle) => obstacle !== null);
  const open = candidates
    .filter((_candidate, at) => obstacles[at] === null)
    .map((candidate) => weigh(candidate, session, now));
  const [best] = open.toSorted(
    (a, b) => a.rank - b.rank || (a.route.lane ?? 0) - (b.route.lane ?? 0) || b.urgency - a.urgency,
  );
  if (best === undefined) return { choice: null, passedOver };
  return { choice: { route: best.route, grounds: open.length === 1 ? { kind: 'only' } : best.grounds }, passedOver };
}

function obstacleOf({ route, unusable, quota, activeTurns, maxTurns }: Candidate, now: number): Obstacle | null {
  if (unusable !== null) return { route, kind: 'unusable', detail: unusable };
  const until = blockedUntil(quota, route.model, now);
  if (until !== null) return { route, kind: 'quota', until };
  return maxTurns !== null && activeTurns >= maxTurns ? { route, kind: 'busy' } : null;
}

/** A lower rank wins, then an earlier lane, then a higher urgency, then the user's order. */
function weigh(
  { route, quota, activeTurns }: Candidate,
  session: Pick<Route, 'backend' | 'account'> | null,
  now: number,
): { route: Route; rank: number; urgency: number; grounds: Grounds } {
  const windows = readingsFor(quota, route.model, now).map(({ usedPercent, resetsAt }) => {
    const leftPercent = 100 - usedPercent;
    return { leftPercent, resetsAt, perHour: (leftPercent * HOUR_MS) / (resetsAt - now) };
  });
  // The window that allows the slowest pace is the one that binds.
  const [binding] = windows.toSorted((a, b) => a.perHour - b.perHour);
  const urgency = (binding?.perHour ?? 0) / (1 + activeTurns);
  const onOtherBackend = session !== null && session.backend !== route.backend ? 3 : 0;
  if (windows.some(({ leftPercent }) => leftPercent < NEARLY_SPENT_PERCENT)) {
    return { route, rank: onOtherBackend + 2, urgency, grounds: { kind: 'nearly-spent' } };
  }
  if (session?.backend === route.backend && session.account === route.account) {
    return { route, rank: 0, urgency, grounds: { kind: 'session' } };
  }
  // A window's time runs from its first use, so an account that is left idle gets fewer of them.
  if (activeTurns === 0 && hasIdleWindow(quota, now)) {
    return { route, rank: onOtherBackend + 1, urgency: Number.MAX_VALUE, grounds: { kind: 'idle' } };
  }
  const grounds: Grounds = binding
    ? { kind: 'expiring', leftPercent: binding.leftPercent, resetsAt: binding.resetsAt }
    : { kind: 'listed' };
  return { route, rank: onOtherBackend + 1, urgency, grounds };
}
