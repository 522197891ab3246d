const MS_PER_UNIT = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
/** Node fires a timer that is longer than this at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const DURATION_FORM = 'a duration such as 90s, 30m or 2h (at most 596h), or none';

/** Milliseconds, null for `none`, or undefined if `text` is not a duration. */
export function parseDuration(text: string): number | null | undefined {
  const written = text.trim().toLowerCase();
  if (written === 'none') return null;
  const [, amount, unit] = /^(\d+(?:\.\d{1,2})?) ?([a-z]+)$/.exec(written) ?? [];
  const unitMs = Object.entries(MS_PER_UNIT).find(([name]) => name === unit)?.[1] ?? 0;
  const ms = Math.round(Number(amount) * unitMs);
  return ms > 0 && ms <= MAX_TIMER_MS ? ms : undefined;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return 'none';
  const [unit, unitMs] = Object.entries(MS_PER_UNIT).find(([, size]) => ms % size === 0) ?? ['ms', 1];
  return `${ms / unitMs}${unit}`;
}
