import { Option, type Command } from 'commander';
import { portOption } from '../flags.ts';
import type { Invocation } from '../invocation.ts';
import { Board, LOG_LEVELS, type LogLevel } from './board.ts';

export interface BoardFlags {
  port?: number;
  open: boolean;
  output?: 'auto' | 'lines' | 'rich';
  logLevel?: LogLevel;
  quiet?: true;
}

export interface BoardSetup {
  board: Board;
  port: number;
  open: boolean;
  /** Whether to draw the live table. */
  rich: boolean;
}

export function withBoardFlags(command: Command): Command {
  return command
    .addOption(portOption())
    .option('--no-open', 'Do not open the browser')
    .addOption(
      new Option('--output <style>', 'A live table, or one line for each change').choices(['auto', 'lines', 'rich']),
    )
    .addOption(new Option('--log-level <level>', 'The least that is worth a line').choices(LOG_LEVELS))
    .option('-q, --quiet', 'Only warnings, errors, the address and how each task ends');
}

export async function setUpBoard(invocation: Invocation, flags: BoardFlags): Promise<BoardSetup> {
  const { port = 4321, output = 'auto', logLevel = 'info', quiet = false } = flags;
  const level = quiet && logLevel !== 'error' ? 'warn' : logLevel;
  const wantsTable = output === 'rich' || (output === 'auto' && !quiet && !process.env.CI);
  const board = new Board({ level, json: Boolean(invocation.flags().json) });
  return { board, port, open: flags.open, rich: wantsTable && invocation.onTerminal };
}
