import type { QuotaWindow } from '../../domain/quota.ts';
import { amount, isWire, text, wire, type Wire } from '../common/wire.ts';

/** Any other window, such as that of paid extra usage, says nothing about whether a turn can run. */
const WINDOW = /^(?:five_hour|seven_day(?:_(opus|sonnet|haiku))?)$/;

function windowOf(name: string, usedPercent: number, resetsAt: number): QuotaWindow[] {
  const match = WINDOW.exec(name);
  return match ? [{ name, usedPercent, resetsAt: resetsAt > 0 ? resetsAt : null, model: match[1] ?? null }] : [];
}

/** From a `rate_limit_event`, where a share is 0 to 1 and a time is in seconds. The window that refused is full. */
export function windowsOfEvent({ status, rateLimitType, resetsAt, unifiedWindows }: Wire): QuotaWindow[] {
  const refused = status === 'rejected' ? windowOf(text(rateLimitType), 100, amount(resetsAt) * 1000) : [];
  const others = Object.entries(wire(unifiedWindows)).flatMap(([name, window]) =>
    isWire(window) && name !== refused[0]?.name
      ? windowOf(name, amount(window.utilization) * 100, amount(window.resetsAt) * 1000)
      : [],
  );
  return [...refused, ...others];
}

/** From the answer to `get_usage`, where a share is 0 to 100 and a time is ISO text. */
export function windowsOfUsage({ rate_limits }: Wire): QuotaWindow[] {
  return Object.entries(wire(rate_limits)).flatMap(([name, window]) =>
    isWire(window) && typeof window.utilization === 'number'
      ? windowOf(name, window.utilization, Date.parse(text(window.resets_at)))
      : [],
  );
}
