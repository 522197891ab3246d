import { clockTime } from './clock-time.ts';
import { accountId, type Route } from './route.ts';
import type { Decision, Grounds, Obstacle } from './routing.ts';

function nameOf(route: Route): string {
  return route.model === null ? accountId(route) : `${accountId(route)} (${route.model})`;
}

export function describeObstacle(obstacle: Obstacle, now: number): string {
  const name = nameOf(obstacle.route);
  if (obstacle.kind === 'unusable') return `${name} ${obstacle.detail}`;
  return obstacle.kind === 'busy'
    ? `${name} is at its maxTurns`
    : `${name} is out of quota until ${clockTime(obstacle.until, now)}`;
}

const GROUNDS = {
  only: '',
  session: ', which has its session',
  listed: ', the first in your list that is free',
  idle: ', whose quota has reset and is still unused',
  'nearly-spent': ', although it is nearly spent',
};

function describeGrounds(grounds: Grounds, now: number): string {
  if (grounds.kind !== 'expiring') return GROUNDS[grounds.kind];
  return `, whose unused quota expires soonest (at most ${Math.round(grounds.leftPercent)}% left, until ${clockTime(grounds.resetsAt, now)})`;
}

export function describeChoice(
  { route, grounds }: NonNullable<Decision['choice']>,
  passedOver: readonly Obstacle[],
  now: number,
): string {
  const others = passedOver.map((obstacle) => ` ${describeObstacle(obstacle, now)}.`);
  return `Running on ${nameOf(route)}${describeGrounds(grounds, now)}.${others.join('')}`;
}

/** What a task that has no open route waits for, and when to look again if that is known. */
export function describeWait(obstacles: readonly Obstacle[], now: number): { reason: string; until: number | null } {
  const resets = obstacles.flatMap((obstacle) => (obstacle.kind === 'quota' ? obstacle.until : []));
  const until = resets.length > 0 ? Math.min(...resets) : null;
  const details = obstacles.map((obstacle) => describeObstacle(obstacle, now)).join('; ');
  if (until === null || obstacles.some(({ kind }) => kind === 'busy'))
    return { reason: `Waiting for an account: ${details}`, until };
  const [only] = obstacles;
  return {
    reason: `Waiting for quota until ${clockTime(until, now)} (${only && obstacles.length === 1 ? nameOf(only.route) : details})`,
    until,
  };
}
