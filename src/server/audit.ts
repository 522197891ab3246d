import { appendFileSync } from 'node:fs';
import type { Engine } from '../engine/engine.ts';

const AUDIT_FORMAT = 1;

/** Notes who changed what, and never with which values. A full disk must not keep a task from being cancelled. */
export function audit(
  { home, log }: Engine,
  entry: { operation: string; task?: unknown; via: string; outcome: string },
): void {
  try {
    appendFileSync(
      home.audit,
      `${JSON.stringify({ format: AUDIT_FORMAT, at: new Date().toISOString(), ...entry })}\n`,
      { mode: 0o600 },
    );
  } catch {
    log('warn', `${entry.operation} is missing from the audit trail, which could not be written`);
  }
}
