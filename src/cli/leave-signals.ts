export const LEAVE_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Each signal is caught once, so that sending it again ends a process that is slow to leave. */
export function onLeave(leave: () => void): void {
  for (const signal of LEAVE_SIGNALS) process.once(signal, leave);
}
