import { chmodSync, existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from './file-lock.ts';

const POLL_MS = 200;

/** A task is told where the slots are, since it cannot see the state folder. */
export const LEASE_FOLDER_VARIABLE = 'SKEIN_LEASE_FOLDER';
/** Set for a command that holds a slot, so that a lease inside it does not wait for its own parent. */
export const LEASE_HELD_VARIABLE = 'SKEIN_LEASE_HELD';

export interface LeaseOptions {
  folder: string;
  slots: number;
  signal?: AbortSignal;
  /** Called once, if no slot is free at first. */
  onWait: () => void;
}

/** The file of each slot, made if need be. */
export function leaseFiles(folder: string, slots: number): string[] {
  const files = Array.from({ length: slots }, (_, index) => join(folder, `slot-${index + 1}`));
  // Opening and closing a file that this process has locked would free the lock.
  for (const file of files.filter((path) => !existsSync(path))) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, '', { flag: 'a' });
  }
  return files;
}

/** Waits for one of the machine-wide slots for heavy work, and returns how to free it. It needs no engine. */
export async function takeLease({ folder, slots, signal, onWait }: LeaseOptions): Promise<() => void> {
  const files = leaseFiles(folder, slots);
  for (let tries = 0; ; tries++) {
    for (const file of files) {
      const release = trySlot(file);
      if (release !== null) return release;
    }
    if (tries === 0) onWait();
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Every task can write a slot's file, which holds nothing of value, so one that has been spoilt is emptied. */
function trySlot(file: string): (() => void) | null {
  try {
    return tryLock(file);
  } catch {
    chmodSync(file, 0o600);
    truncateSync(file);
    return tryLock(file);
  }
}
