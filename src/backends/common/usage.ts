import type { AgentEvent } from '../../domain/event.ts';
import type { Usage } from '../../domain/usage.ts';
import { amount } from './wire.ts';

/** The tokens of `total` that are not in `part`, with the cost of `total`. */
export function usageBeyond(total: Usage, part: Usage): Usage {
  return {
    inputTokens: amount(total.inputTokens - part.inputTokens),
    outputTokens: amount(total.outputTokens - part.outputTokens),
    cacheReadTokens: amount(total.cacheReadTokens - part.cacheReadTokens),
    cacheWriteTokens: amount(total.cacheWriteTokens - part.cacheWriteTokens),
    costUsd: total.costUsd,
  };
}

/** The event for what is not yet `reported`. None if that is nothing. */
export function usageEvents(total: Usage, reported: Usage, model = ''): AgentEvent[] {
  const usage = usageBeyond(total, reported);
  return Object.values(usage).some(Boolean) ? [{ type: 'usage', usage, ...(model && { model }) }] : [];
}
