import { join } from 'node:path';
import { z } from 'zod';
import { readUserText } from '../text/user-file.ts';

export const LANE_CACHE = '.local/xezar/runtime/lanes.json';
const FRESH_MS = 24 * 3_600_000;
const CLOCK_SLACK_MS = 5 * 60_000;
const MAX_REASON_CHARACTERS = 120;

const Cache = z.object({
  schemaVersion: z.literal(1),
  checkedAt: z.string().pipe(z.coerce.date()),
  lanes: z.record(z.string(), z.object({ available: z.boolean(), reason: z.string().catch('') })),
});

export interface LaneCache {
  availability: { verified: true; checkedAt: string } | { verified: false; reason: string };
  /** With the reason for each. The cache can only take lanes away. */
  unavailable: ReadonlyMap<string, string>;
}

const ignored = (reason: string): LaneCache => ({ availability: { verified: false, reason }, unavailable: new Map() });

/** What a leader last found out about the lanes. */
export function readLaneCache(root: string, now: number): LaneCache {
  let cache;
  try {
    const text = readUserText(join(root, LANE_CACHE));
    if (text === null) return ignored('there is no lane cache');
    cache = Cache.parse(JSON.parse(text));
  } catch {
    return ignored('the lane cache is not valid');
  }
  const age = now - cache.checkedAt.getTime();
  if (age < -CLOCK_SLACK_MS) return ignored('the lane cache is dated in the future');
  const checkedAt = cache.checkedAt.toISOString();
  const unavailable = Object.entries(cache.lanes).filter(([, { available }]) => !available);
  return {
    availability:
      age > FRESH_MS
        ? { verified: false, reason: `the lane cache is over a day old (${checkedAt})` }
        : { verified: true, checkedAt },
    unavailable: new Map(unavailable.map(([id, { reason }]) => [id, reason.slice(0, MAX_REASON_CHARACTERS)])),
  };
}
