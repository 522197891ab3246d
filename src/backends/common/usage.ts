import type { AgentEvent } from '../../domain/event.ts';
import type { Usage } from '../../domain/usage.ts';
import { amount } from './wire.ts';

/** The event for the tokens of `total` that are not yet `reported`, with the cost of `total`. None if that is nothing. */
export function usageEvents(total: Usage, reported: Usage, model = ''): AgentEvent[] {
  const usage: Usage = {
    inputTokens: amount(total.inputTokens - reported.inputTokens),
    outputTokens: amount(total.outputTokens - reported.outputTokens),
    cacheReadTokens: amount(total.cacheReadTokens - reported.cacheReadTokens),
    cacheWriteTokens: amount(total.cacheWriteTokens - reported.cacheWriteTokens),
    costUsd: total.costUsd,
  };
  return Object.values(usage).some(Boolean) ? [{ type: 'usage', usage, ...(model && { model }) }] : [];
}
