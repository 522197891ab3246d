import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { TerminalSize } from '../domain/console.ts';
import { SkeinError } from '../domain/errors.ts';
import type { Child } from './child.ts';
import { ownProgram } from './own-program.ts';

const PTY_PACKAGE = '@lydell/node-pty';
const MAX_UNREAD_BYTES = 1024 * 1024;

export interface TerminalMessage {
  keys?: string;
  size?: TerminalSize;
}

/** The command that runs `argv` on a pseudo-terminal, and the paths that it must be able to read. */
export function onTerminal(argv: readonly string[], size: TerminalSize): { argv: string[]; readable: string[] } {
  const program = ownProgram('terminal');
  return {
    argv: [process.execPath, program, String(size.columns), String(size.rows), ...argv],
    readable: [process.execPath, dirname(program), ptyPackages()],
  };
}

export function tellTerminal({ stdin }: Child, message: TerminalMessage): void {
  if (stdin.writableLength > MAX_UNREAD_BYTES) throw new SkeinError('too_large', 'The terminal is not taking input');
  stdin.write(`${JSON.stringify(message)}\n`);
}

/** The package and its binary for this platform share a scope, and so a folder. */
function ptyPackages(): string {
  try {
    return dirname(dirname(createRequire(import.meta.filename).resolve(PTY_PACKAGE)));
  } catch (cause) {
    const message = `A terminal needs ${PTY_PACKAGE}. Install Skein again, without --omit=optional.`;
    throw new SkeinError('unavailable', message, { cause });
  }
}
