import type { FailureCode } from '../../domain/generate.ts';

/** Why there is no reply. The message is Skein's own; `cause` may quote the provider, and through it the prompt. */
export class Refusal extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
