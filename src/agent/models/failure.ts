import type { FailureCause } from '../../backends/backend.ts';
import { ModelFailure } from './model.ts';
import type { Provider } from './providers.ts';
import type { Exchange } from './transport.ts';

/** A proxy's error can be a whole web page. */
const MAX_MESSAGE_CHARACTERS = 2000;
/** A limit that no short wait lifts. */
const SPENT = /usage.?limit|usage_not_included/i;
/** No wait at all lifts this, so it is no quota to queue for. */
const UNPAID = /insufficient.?(?:quota|credits)|credit balance|exceeded your current quota/i;
const RATE_LIMITED = /rate.?limit|too many requests/i;

/** `said` is what the wire library made of it. */
export function describeFailure(
  provider: Provider,
  { status, fault, retryAfterMs }: Exchange,
  said: { message: string; overflow: boolean; transient: boolean },
): ModelFailure {
  const reason = (fault?.message || (fault && String(Reflect.get(fault, 'code'))) || said.message).slice(
    0,
    MAX_MESSAGE_CHARACTERS,
  );
  const isSpent = SPENT.test(reason);
  const isUnpaid = status === 402 || UNPAID.test(reason);
  const isLimited = isSpent || status === 429 || (status === 200 && RATE_LIMITED.test(reason));
  const cause: FailureCause = status === 401 ? 'auth' : isLimited && !isUnpaid ? 'quota' : 'other';
  const mayPass =
    status === null || status === 200
      ? fault !== null || said.transient
      : status === 408 || status === 409 || status === 429 || status >= 500;
  const message = `The request to ${provider.label} failed: ${reason}${cause === 'auth' ? `\n${provider.keyFix}` : ''}`;
  return new ModelFailure(cause, message, {
    overflow: said.overflow,
    retry: mayPass && !isSpent && !isUnpaid && !said.overflow ? { afterMs: retryAfterMs } : null,
  });
}
