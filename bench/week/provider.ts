import type { QuotaWindow } from '../../src/domain/quota.ts';
import { WEEK, WINDOWS } from './workload.ts';

export const MINUTE_MS = 60_000;
/** How much of its pace an account had kept up before the week began. */
const EARLIER_PACE = 0.5;

/** One account as its provider sees it. A window begins at the first use after the last one ended. */
export class Allowance {
  readonly #windows;

  constructor(weekBegan: number) {
    this.#windows = WINDOWS.map((window) =>
      window.minutes === WEEK
        ? { ...window, ends: weekBegan + WEEK, used: (window.size * EARLIER_PACE * -weekBegan) / WEEK }
        : { ...window, ends: 0, used: 0 },
    );
  }

  /** False if the call is refused. */
  spend(use: number, now: number): boolean {
    if (this.#windows.some(({ ends, used, size }) => ends > now && used >= size)) return false;
    for (const window of this.#windows) {
      if (window.ends <= now) Object.assign(window, { ends: now + window.minutes, used: 0 });
      window.used += use;
    }
    return true;
  }

  /** What a reply, or a refusal, says of it. */
  readings(now: number): QuotaWindow[] {
    return this.#windows
      .filter(({ ends }) => ends > now)
      .map(({ name, used, size, ends }) => ({
        name,
        usedPercent: Math.min(100, Math.floor((used / size) * 100)),
        resetsAt: ends * MINUTE_MS,
        model: null,
      }));
  }
}
