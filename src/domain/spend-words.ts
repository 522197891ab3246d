import type { Usage } from './usage.ts';

/** Which figures the user wants to see. */
export interface Shown {
  tokens: boolean;
  cost: boolean;
}

export function shownBy(settings: { hideTokens: boolean; hideCost: boolean; hideUsage: boolean }): Shown {
  return { tokens: !settings.hideUsage && !settings.hideTokens, cost: !settings.hideUsage && !settings.hideCost };
}

export interface Spent {
  tokens: number;
  /** What backends reported, and Skein's estimate for the tokens that they did not price. */
  usd: number;
}

export function spentOf(usage: Usage, estimatedUsd: number): Spent {
  const tokens = usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return { tokens, usd: (usage.costUsd ?? 0) + estimatedUsd };
}

/** Every cost has the mark of an estimate: a backend's own figure comes from list prices too, and is no bill. */
export function formatCost(usd: number): string {
  return `~$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function formatTokens(count: number): string {
  if (count < 1000) return `${Math.round(count)}`;
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}
