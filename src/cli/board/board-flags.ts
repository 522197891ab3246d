import type { Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import { describeProblem } from '../../domain/problem.ts';
import { shownBy } from '../../domain/spend-words.ts';
import { SETTINGS, type SettingKey } from '../../kit/settings/table.ts';
import type { Invocation } from '../invocation.ts';
import { configureOutput } from '../terminal/output.ts';
import { Board } from './board.ts';

const SETTING_FLAGS = {
  port: '-p, --port <number>',
  output: '--output <auto|lines|rich>',
  logLevel: '--log-level <debug|info|warn|error>',
  quiet: '-q, --quiet',
} satisfies Partial<Record<SettingKey, string>>;

export type BoardFlags = { open: boolean } & Partial<Record<keyof typeof SETTING_FLAGS, string | boolean>>;

export interface BoardSetup {
  board: Board;
  port: number;
  open: boolean;
  /** Whether to draw the live table. */
  rich: boolean;
}

export function withBoardFlags(command: Command): Command {
  for (const [key, flags] of Object.entries(SETTING_FLAGS)) command.option(flags, SETTINGS[key as SettingKey].help);
  return command.option('--no-open', 'Do not open the browser.');
}

export async function setUpBoard(invocation: Invocation, { open, ...flags }: BoardFlags): Promise<BoardSetup> {
  const { settings, problems } = await invocation.settings(flags);
  // On another port than the one asked for, whatever expects the engine would not find it.
  const refusal = problems.find(({ source }) => source.startsWith('--') || source.endsWith('_PORT'));
  if (refusal) throw new SkeinError('invalid', describeProblem(refusal));

  configureOutput({ shown: shownBy(settings) });
  const { port, output, logLevel, quiet } = settings;
  const level = quiet && logLevel !== 'error' ? 'warn' : logLevel;
  const board = new Board({ level, json: Boolean(invocation.flags().json) });
  for (const problem of problems) board.log(problem.severity === 'error' ? 'error' : 'warn', describeProblem(problem));
  const wantsTable = output === 'rich' || (output === 'auto' && !quiet && !process.env.CI);
  return { board, port, open, rich: wantsTable && invocation.onTerminal };
}
