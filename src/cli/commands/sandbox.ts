import { resolve } from 'node:path';
import { Argument, Option, type Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import { describeGrant } from '../../domain/sandbox-words.ts';
import { Grant, SandboxProfile } from '../../domain/sandbox.ts';
import type { Invocation } from '../invocation.ts';
import { report, say } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { asLine, asText } from '../terminal/text.ts';
import { taskHeadline } from '../views/task.ts';

interface GrantFlags {
  task?: string;
  always?: true;
}

export function define(program: Command, invocation: Invocation): void {
  const sandbox = program
    .command('sandbox')
    .description('Run a command as a task would, or open something in the sandbox')
    .usage('[options] -- <command...>')
    .argument('[command...]', 'The program and its arguments, after --')
    .addOption(new Option('--profile <profile>', "By default the project's").choices(SandboxProfile.options))
    .action(async (argv: string[], { profile }: { profile?: SandboxProfile }) => {
      if (argv.length === 0) throw new SkeinError('invalid', 'There is nothing to run. Try: skein sandbox -- npm test');
      await (await import('./sandbox-run.ts')).runConfined(invocation, argv, profile);
    });
  const holder = async (task: string | undefined) =>
    task === undefined ? { project: (await invocation.openProject()).id } : { task };

  withGrant(sandbox.command('allow'))
    .description("Open something for the project's tasks, or for one task, which then tries again")
    .option('--task <id>', 'For this task only')
    .option('--always', "With --task: for that task's project too")
    .action(async (kind: Grant['kind'], value: string, { task: id, always }: GrantFlags) => {
      const grant = grantOf(kind, value);
      const { id: project } = await invocation.openProject();
      if (id === undefined) {
        const given = await invocation.call('sandbox.grant', { project, ...grant });
        return report(given, () => say(asText(`This project's tasks may now ${describeGrant(given)}`)));
      }
      const { idempotencyKey } = invocation;
      const task = await invocation.call('tasks.grant', {
        id,
        ...grant,
        scope: always ? 'project' : 'task',
        idempotencyKey,
      });
      report(task, () => say(taskHeadline(task), asText(`It may now ${describeGrant(grant)}`)));
    });

  withGrant(sandbox.command('revoke'))
    .description('Take back a grant')
    .option('--task <id>', "One of this task's own")
    .action(async (kind: Grant['kind'], value: string, { task }: GrantFlags) => {
      const revoked = await invocation.call('sandbox.revoke', { ...(await holder(task)), ...grantOf(kind, value) });
      report(revoked, () => say('Revoked.'));
    });

  sandbox
    .command('grants')
    .description("List the project's grants")
    .option('--task <id>', "And this task's own")
    .action(async ({ task }: GrantFlags) => {
      const page = await invocation.call('sandbox.grants', await holder(task));
      const lines = table(
        [
          { title: 'FOR', cell: ({ scope }) => scope },
          { title: 'KIND', cell: ({ kind }) => kind },
          { title: 'VALUE', cell: ({ value }) => asLine(value), flexible: true },
        ],
        page.items,
      );
      report(page, () => say(...(page.items.length > 0 ? lines : ['Nothing has been granted.'])));
    });
}

function withGrant(command: Command): Command {
  return command
    .addArgument(new Argument('<kind>', 'What is opened').choices(Grant.shape.kind.options))
    .argument('<value>', 'github, ssh, docker or registries; a path; a host; or a command line');
}

function grantOf(kind: Grant['kind'], value: string): Grant {
  return { kind, value: value !== '' && (kind === 'read' || kind === 'write') ? resolve(value) : value };
}
