import { z } from 'zod';
import type { SessionHost } from '../../../backends/backend.ts';
import { text, texts, type Wire } from '../../../backends/common/wire.ts';
import { guard } from '../../../backends/guard.ts';
import type { ToolRules } from '../../../backends/tool-policy.ts';
import { SkeinError } from '../../../domain/errors.ts';
import { SandboxProfile } from '../../../domain/task.ts';
import type { Settings } from '../../../kit/settings/table.ts';
import type { LaunchedChild } from '../../../system/launcher.ts';
import { unlessRefused, type Call } from '../define.ts';
import { Path } from '../files/locate.ts';

const BLOCKS_PER_MB = 2048;

export const Argv = z
  .array(z.string().refine((word) => !word.includes('\0'), 'An argument cannot hold a NUL character'))
  .min(1)
  .refine(([program = 'none']) => /^[^-]/.test(program), 'The first item must name a program');

export const COMMAND_INPUT = {
  argv: Argv,
  cwd: Path.optional(),
  profile: SandboxProfile.optional().describe('A tighter sandbox'),
};

export interface Command {
  argv: readonly string[];
  cwd?: string;
  profile?: SandboxProfile;
}

/** As a shell would need it typed, which is the form that the tool policy and the user read. */
export function commandLine({ argv, cwd }: Command): string {
  const quote = (word: string): string =>
    /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
  return `${cwd === undefined || cwd === '.' ? '' : `cd ${quote(cwd)} && `}${argv.map(quote).join(' ')}`;
}

export function showCommand({ argv, cwd }: Wire): { subject: string } {
  return { subject: text(argv) || commandLine({ argv: texts(argv), cwd: text(cwd) || undefined }) };
}

/** `detail` is shown with an approval. `rules` stand in for the step's own. */
export async function permitCommand(
  call: Call,
  command: Command,
  { detail, rules }: { detail?: string; rules?: Partial<ToolRules> } = {},
): Promise<void> {
  const { session, workbench } = call;
  const { allowExec, allowUnsafeExec } = workbench.settings;
  if (command.profile === 'none' && session.confinement === 'sandboxed' && !allowUnsafeExec) {
    throw new SkeinError('forbidden', 'A command leaves the sandbox only if the user passes --allow-unsafe-exec.');
  }
  const asks = !allowUnsafeExec && (session.confinement === 'guarded' || (workbench.inPlace && !allowExec));
  const host: SessionHost = {
    ...session.host,
    ask: (ask, withdrawn) => session.host.ask(ask.kind === 'approval' ? { ...ask, detail } : ask, withdrawn),
  };
  const options = { ...session, ...rules, host, confinement: asks ? ('guarded' as const) : ('sandboxed' as const) };
  await unlessRefused(guard(options, [{ kind: 'command', command: commandLine(command) }], call.signal));
  call.signal.throwIfAborted();
}

/** Only `sh` can set limits on every system. It is given the command as arguments, and reads none of them as code. */
function limitsScript(settings: Settings): string {
  const limits = {
    t: settings.execCpuSeconds,
    d: settings.execMemoryMb * 1024,
    f: settings.execFileMb * BLOCKS_PER_MB,
    n: settings.execOpenFiles,
  };
  // ulimit fails only where the system's own limit is lower already.
  const lines = Object.entries(limits).flatMap(([flag, value]) =>
    value === 0 ? [] : `ulimit -${flag} ${value} 2>/dev/null`,
  );
  return [...lines, 'cd -- "$1" || exit', 'shift', 'exec "$@"'].join('\n');
}

/** Nobody is at a command's keyboard. */
const UNATTENDED = { GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true', GIT_PAGER: 'cat', PAGER: 'cat' };

export async function startCommand(call: Call, command: Command, detail?: string): Promise<LaunchedChild> {
  await permitCommand(call, command, { detail });
  const { argv, cwd = '.', profile } = command;
  const limited = ['/bin/sh', '-c', limitsScript(call.workbench.settings), 'sh', cwd, ...argv];
  return call.workbench.run({ argv: limited, variables: UNATTENDED, profile });
}
