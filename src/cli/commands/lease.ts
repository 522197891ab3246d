import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { hasCode, messageOf, SkeinError } from '../../domain/errors.ts';
import { LEASE_FOLDER_VARIABLE, LEASE_HELD_VARIABLE, takeLease } from '../../system/lease.ts';
import { exitCodeOfSignal } from '../exit-code.ts';
import type { Invocation } from '../invocation.ts';
import { LEAVE_SIGNALS } from '../leave-signals.ts';
import { report, say, warn } from '../terminal/output.ts';

/** As in a shell. */
const NOT_RUN = { missing: 127, refused: 126 };

interface LeaseFlags {
  probe?: true;
  statusFile?: string;
}

interface End {
  exitCode: number;
  signal: NodeJS.Signals | null;
}

export function define(program: Command, invocation: Invocation): void {
  program
    .command('lease')
    .description('Run a heavy command in one of the machine-wide slots')
    .argument('[command...]', 'The program and its arguments, after --')
    .option('--status-file <file>', 'Write JSON here once the slot is held')
    .option('--probe', 'Print the number of slots as JSON, and run nothing')
    .action((words: string[], flags: LeaseFlags) => lease(invocation, words, flags));
}

async function lease(invocation: Invocation, words: string[], { probe, statusFile }: LeaseFlags): Promise<void> {
  const slots = (await invocation.settings()).settings.heavyCheckSlots;
  if (probe) return report({ lease: { gates: true }, slots }, (answer) => say(JSON.stringify(answer)));

  // Scripts written for xezar name the lease, and `gates` is the only one.
  const named = words[0] === 'gates' && invocation.ownArgs.includes('gates');
  const [file, ...args] = words.slice(named ? 1 : 0);
  if (file === undefined) throw new SkeinError('invalid', 'There is nothing to run. Try: skein lease -- npm test');

  const folder = process.env[LEASE_FOLDER_VARIABLE] || invocation.home.leases;
  const onWait = () => warn(`Waiting for a slot for heavy checks (${slots} on this machine)…`);
  const askedAt = Date.now();
  const release = process.env[LEASE_HELD_VARIABLE] ? undefined : await takeLease({ folder, slots, onWait });
  if (statusFile)
    await writeFileAtomic(statusFile, JSON.stringify({ held: true, slots, waitedMs: Date.now() - askedAt }));

  const end = await runInForeground(file, args, invocation.flags().json === true).finally(release);
  report(end, () => {});
  process.exitCode = end.exitCode;
  // A shell stops a loop only if its command died of the signal, not if it merely exited.
  for (const signal of LEAVE_SIGNALS) if (signal === end.signal) process.kill(process.pid, signal);
}

async function runInForeground(file: string, args: string[], json: boolean): Promise<End> {
  const pass = (signal: NodeJS.Signals) => child.kill(signal);
  for (const signal of LEAVE_SIGNALS) process.on(signal, pass);
  const child = spawn(file, args, {
    stdio: ['inherit', json ? process.stderr : 'inherit', 'inherit'],
    env: { ...process.env, [LEASE_HELD_VARIABLE]: '1' },
  });
  try {
    await once(child, 'exit');
    const { exitCode, signalCode: signal } = child;
    return { exitCode: signal === null ? (exitCode ?? 0) : exitCodeOfSignal(signal), signal };
  } catch (error) {
    warn(`Cannot run ${file}: ${messageOf(error)}`);
    return { exitCode: hasCode(error, 'ENOENT') ? NOT_RUN.missing : NOT_RUN.refused, signal: null };
  } finally {
    for (const signal of LEAVE_SIGNALS) process.off(signal, pass);
  }
}
