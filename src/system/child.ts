import type { Readable, Writable } from 'node:stream';

export type Environment = Readonly<Record<string, string>>;

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** A process, and everything that it starts. */
export interface Child {
  /** Writes after the process has gone are dropped. */
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the process and all its descendants are gone. Rejects if it could not be started. */
  readonly exited: Promise<Exit>;
  /** Asks the whole tree to end, kills what is left after a short grace, and waits until it is gone. */
  stop(): Promise<void>;
  /** Only where it has a loopback of its own: a port on ours that leads to this port on that one, until it ends. */
  readonly reach?: (port: number) => Promise<number>;
}

export function describeExit({ code, signal }: Exit): string {
  return signal === null ? `exited with code ${code}` : `was killed by ${signal}`;
}
