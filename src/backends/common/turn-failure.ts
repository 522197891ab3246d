import { messageOf } from '../../domain/errors.ts';
import type { FailureCause, TurnEnd } from '../backend.ts';

/** An error whose cause the engine can act on. */
export class TurnFailure extends Error {
  readonly kind: FailureCause;

  constructor(kind: FailureCause, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function failedBy(error: unknown): TurnEnd {
  return { outcome: 'failed', cause: error instanceof TurnFailure ? error.kind : 'other', message: messageOf(error) };
}

export function causeOfStatus(httpStatus: unknown): FailureCause {
  if (httpStatus === 401) return 'auth';
  return httpStatus === 429 ? 'quota' : 'other';
}
