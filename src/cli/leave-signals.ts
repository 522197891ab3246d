import { exitCodeOfSignal } from './exit-code.ts';

export const LEAVE_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Calls `leave` at the first of each signal. Sending one again ends a process that is slow to go. */
export function onLeave(leave: () => void, signals: readonly NodeJS.Signals[] = LEAVE_SIGNALS): void {
  for (const signal of signals) {
    let seen = false;
    // Not `once`: the hook that restores the cursor ends the process when it finds itself the only listener.
    process.on(signal, () => {
      if (seen) process.exit(exitCodeOfSignal(signal));
      seen = true;
      leave();
    });
  }
}
