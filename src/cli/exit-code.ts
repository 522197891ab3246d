import { constants } from 'node:os';

export const EXIT = { ok: 0, failed: 1, usage: 2, needsAnswer: 3 } as const;

/** What a shell reports for a command that this signal ended. */
export function exitCodeOfSignal(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
