import { z } from 'zod';

export const ConsoleKind = z.enum(['dev', 'shell']);
export type ConsoleKind = z.infer<typeof ConsoleKind>;

export const ConsoleState = z
  .enum(['preparing', 'running', 'serving', 'ended'])
  .describe('A dev command is `serving` once its port answers');
export type ConsoleState = z.infer<typeof ConsoleState>;

export const TerminalSize = z.strictObject({ columns: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) });
export type TerminalSize = z.infer<typeof TerminalSize>;

/** A dev command or a shell that the user has opened in a task's files. */
export const TaskConsole = z.object({
  id: z.string(),
  kind: ConsoleKind,
  command: z.string(),
  state: ConsoleState,
  sandboxed: z.boolean(),
  port: z.int().nullable().describe('Where a dev command is asked to listen'),
  url: z.string().nullable().describe('Its preview, while it is serving'),
  stopped: z.boolean().describe('Whether it was ended from outside'),
  exitCode: z.int().nullable(),
  ending: z.string().nullable().describe('How it ended, as a sentence'),
});
export type TaskConsole = z.infer<typeof TaskConsole>;

export const ConsoleOutput = z.object({
  console: TaskConsole,
  text: z.string().describe('As a terminal would get it, with control sequences'),
  next: z.int().describe('The value of `after` for the next read'),
  skipped: z.int().describe('Characters before `text` that are no longer kept'),
});
export type ConsoleOutput = z.infer<typeof ConsoleOutput>;
