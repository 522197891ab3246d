import type { Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import type { OutputOf } from '../../operations/table.ts';
import { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { report, say } from '../terminal/output.ts';
import { asLine } from '../terminal/text.ts';
import { readProse } from '../user-input.ts';
import { switchPlugin } from './plugins.ts';

export function define(program: Command, invocation: Invocation): void {
  const command = program.command('judge').description('Let a model advise on routes, continuing and context');
  const judge = new Deriver(command, invocation);
  const { environment } = invocation;
  const fixed = { environment };
  command
    .command('token')
    .description('Store the key on standard input, for the endpoint in judgeUrl')
    .action(async () => {
      if (process.stdin.isTTY)
        throw new SkeinError('invalid', 'Give the key on standard input: skein judge token < file');
      const status = await invocation.call('judge.token', { environment, key: await readProse('-') });
      report(status, () => say('The key is stored.', ...describe(status)));
    });
  judge.routine('status', 'judge.status', { fixed, print: describe });
  judge.routine('test', 'judge.test', {
    fixed,
    print: ({ probability }) => [`The judge answers. It puts the chance that 4 is even at ${probability}.`],
  });
  command
    .command('enable')
    .description("Switch it on. It is then sent up to 8 KiB each of a task's prompt and last reply")
    .action(() => switchPlugin(invocation, 'judge', true, 'user'));
  command
    .command('disable')
    .description('Switch it off')
    .action(() => switchPlugin(invocation, 'judge', false, 'user'));
  judge.routine('logout', 'judge.logout', { fixed, print: () => ['No key is stored any more.'] });
}

function describe({ enabled, judge, problem }: OutputOf<'judge.status'>): string[] {
  return [`The judge is ${enabled ? 'on' : 'off'}${judge ? `: ${judge}` : '.'}`, ...(problem ? [problem] : [])].map(
    (line) => asLine(line),
  );
}
