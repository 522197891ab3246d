import type { Duplex } from 'node:stream';

/** Joins two connections until both have ended. A failure of either ends the other. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.pipe(to);
    from.on('error', () => to.destroy()).on('close', () => to.end(() => to.destroy()));
  }
}
