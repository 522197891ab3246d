import type { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { SkeinError } from '../../domain/errors.ts';
import { LEASE_FOLDER_VARIABLE, LEASE_HELD_VARIABLE, takeLease } from '../../system/lease.ts';
import { endAs, runInForeground } from '../foreground.ts';
import type { Invocation } from '../invocation.ts';
import { report, say, warn } from '../terminal/output.ts';

interface LeaseFlags {
  probe?: true;
  statusFile?: string;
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

  const env = { ...process.env, [LEASE_HELD_VARIABLE]: '1' };
  endAs(await runInForeground([file, ...args], { env }, invocation).finally(release));
}
