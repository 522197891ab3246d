/** A share of an account's allowance, as its backend reported it. Times are in milliseconds since 1970. */
export interface QuotaWindow {
  name: string;
  usedPercent: number;
  resetsAt: number | null;
  /** Set when it limits only the models that have this word in their name. */
  model: string | null;
}

export interface Reading extends QuotaWindow {
  seenAt: number;
}

/** All that is known of one credential's allowance. What was never reported stays unknown. */
export interface Quota {
  readings: Reading[];
  /** Refusals that no reading explains. `model` is that of the refused route, if only that one is affected. */
  cooldowns: Array<{ until: number; model?: string | null }>;
  /** How many of those came in a row. */
  strikes: number;
}

export const UNKNOWN_QUOTA: Quota = { readings: [], cooldowns: [], strikes: 0 };

const FRESH_MS = 5 * 60_000;
const FIRST_COOLDOWN_MS = 60_000;
const LONGEST_COOLDOWN_MS = 30 * 60_000;

export function isStaleReading({ seenAt, resetsAt }: Reading, now: number): boolean {
  return now - seenAt > FRESH_MS || (resetsAt !== null && resetsAt <= now);
}

export function withReadings(quota: Quota, windows: readonly QuotaWindow[], now: number): Quota {
  const kept = quota.readings.filter((reading) => !windows.some(({ name }) => name === reading.name));
  return { ...quota, readings: [...kept, ...windows.map((window) => ({ ...window, seenAt: now }))] };
}

/** The readings that bear on this model and whose window has not reset. Use only grows, so an old one is a floor. */
export function readingsFor(
  { readings }: Quota,
  model: string | null,
  now: number,
): Array<Reading & { resetsAt: number }> {
  return readings.flatMap(({ resetsAt, ...reading }) => {
    const applies = reading.model === null || model?.toLowerCase().includes(reading.model.toLowerCase());
    return applies && resetsAt !== null && resetsAt > now ? { ...reading, resetsAt } : [];
  });
}

/** Whether a window of the account has reset since its last turn. The next one may not begin until it is used. */
export function hasIdleWindow({ readings }: Quota, now: number): boolean {
  const lastSeen = Math.max(...readings.map(({ seenAt }) => seenAt));
  return readings.some(
    ({ model, resetsAt }) => model === null && resetsAt !== null && resetsAt > lastSeen && resetsAt <= now,
  );
}

/** When this model can be used again, or null if nothing is known against it. A block does not go stale. */
export function blockedUntil(quota: Quota, model: string | null, now: number): number | null {
  const spent = readingsFor(quota, model, now).filter(({ usedPercent }) => usedPercent >= 100);
  const cooling = quota.cooldowns.filter((cooldown) => cooldown.model === undefined || cooldown.model === model);
  const until = Math.max(now, ...spent.map(({ resetsAt }) => resetsAt), ...cooling.map((cooldown) => cooldown.until));
  return until > now ? until : null;
}

/**
 * After a turn was refused for quota. If no reading says until when, it is tried again later and later. `perModel` is
 * for a provider's API, which limits each model by itself.
 */
export function afterRefusal(quota: Quota, model: string | null, now: number, perModel = false): Quota {
  if (blockedUntil(quota, model, now) !== null) return quota;
  const cooldowns = quota.cooldowns.filter(({ until }) => until > now);
  // The agent's default model has no name here, so a spent one-model window is matched to it by the refusal.
  const oneModel = quota.readings.find(
    (reading) => reading.seenAt >= now - FRESH_MS && reading.usedPercent >= 100 && (reading.resetsAt ?? 0) > now,
  );
  if (oneModel?.resetsAt && model === null)
    return { ...quota, cooldowns: [...cooldowns, { until: oneModel.resetsAt, model }] };
  const until = now + Math.min(FIRST_COOLDOWN_MS * 2 ** quota.strikes, LONGEST_COOLDOWN_MS);
  // Another name may be an alias of the spent model, or a model that is merely busy. It is tried again, and blocks no other.
  return {
    ...quota,
    cooldowns: [...cooldowns, { until, ...((oneModel || perModel) && { model }) }],
    strikes: quota.strikes + 1,
  };
}

/** A turn that went through, or a refresh that shows room, ends a cooldown of the whole account. */
export function afterSuccess(quota: Quota): Quota {
  return { ...quota, strikes: 0, cooldowns: quota.cooldowns.filter(({ model }) => model !== undefined) };
}
