import { addUsage, NO_USAGE, type Usage } from '../../domain/usage.ts';
import { amount, isWire, wire, wires, type Wire } from '../common/wire.ts';

export function usageOfReply(usage: Wire): Usage {
  return {
    inputTokens: amount(usage.input_tokens),
    outputTokens: amount(usage.output_tokens),
    cacheReadTokens: amount(usage.cache_read_input_tokens),
    cacheWriteTokens: amount(usage.cache_creation_input_tokens),
    costUsd: null,
  };
}

/** All that was used since the previous result. `costBefore` is null when a resumed session's running total is unknown. */
export function usageOfResult(result: Wire, costBefore: number | null): Usage {
  const byModel = result.model_usage_since_last_result;
  if (!isWire(byModel)) {
    const costUsd = costBefore === null ? null : amount(amount(result.total_cost_usd) - costBefore);
    return { ...usageOfReply(wire(result.usage)), costUsd };
  }
  return wires(Object.values(byModel))
    .map((model): Usage => ({
      inputTokens: amount(model.inputTokens),
      outputTokens: amount(model.outputTokens),
      cacheReadTokens: amount(model.cacheReadInputTokens),
      cacheWriteTokens: amount(model.cacheCreationInputTokens),
      costUsd: amount(model.costUSD),
    }))
    .reduce(addUsage, NO_USAGE);
}
