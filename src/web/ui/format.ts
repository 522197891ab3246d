import type { Usage } from '../../domain/usage.ts';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 86_400 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** The cost where the backend gives one, or else the tokens. */
export function formatUsage({ costUsd, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): string {
  if (costUsd) return costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`;
  const tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
  if (tokens === 0) return '';
  if (tokens < 1000) return `${tokens} tok`;
  return tokens < 1e6 ? `${Math.round(tokens / 1000)}k tok` : `${(tokens / 1e6).toFixed(1)}M tok`;
}
