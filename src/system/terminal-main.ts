import { createInterface } from 'node:readline';
import { spawn } from '@lydell/node-pty';
import type { TerminalMessage } from './terminal.ts';

// Runs inside the sandbox, so that the command has a controlling terminal there, and none of the engine's.
const [columns, rows, program = '', ...args] = process.argv.slice(2);
const terminal = spawn(program, args, { name: 'xterm-256color', cols: Number(columns), rows: Number(rows) });

terminal.onData((text) => process.stdout.write(text));
terminal.onExit(({ exitCode, signal }) =>
  process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode)),
);
// An interactive shell ignores SIGTERM, and leaves when its terminal hangs up.
process.on('SIGTERM', () => terminal.kill('SIGHUP'));

createInterface({ input: process.stdin }).on('line', (line) => {
  const { keys, size }: TerminalMessage = JSON.parse(line);
  if (size) terminal.resize(size.columns, size.rows);
  if (keys) terminal.write(keys);
});
