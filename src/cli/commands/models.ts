import { Option, type Command } from 'commander';
import { SkeinError } from '../../domain/errors.ts';
import type { OutputOf } from '../../operations/table.ts';
import type { Invocation } from '../invocation.ts';
import { paint, report, say, warn } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';

interface Flags {
  backend?: string;
  account?: string;
}

export function define(program: Command, invocation: Invocation): void {
  const models = program.command('models').description('List models, and choose the default of a backend');
  async function list(chosen: Flags, refresh: boolean): Promise<void> {
    const { id: project } = await invocation.openProject();
    report(await invocation.call('models.list', { project, ...chosen, refresh }), (page) =>
      printModels(page, invocation),
    );
  }

  models
    .command('list', { isDefault: true })
    .description('List the models of each backend that is ready')
    .option('-b, --backend <name>', 'Only this backend')
    .option('-a, --account <name>', 'Only what this account is offered')
    .action((flags: Flags) => list(flags, false));
  models
    .command('refresh')
    .description('Ask the CLIs again, and list what they say')
    .argument('[backend]', 'Only this backend')
    .option('-a, --account <name>', 'Only what this account is offered')
    .action((backend: string | undefined, flags: Flags) => list({ ...flags, backend }, true));
  models
    .command('default')
    .description('Use this model for steps of its backend that name none')
    .argument('<key>', 'backend/model; with --unset, the backend')
    .option('--unset', "Go back to the CLI's own default")
    .addOption(new Option('--scope <scope>', 'Which file to write').choices(['user', 'project']).default('user'))
    .action(async (key: string, { unset, scope }: { unset?: true; scope: 'user' | 'project' }) => {
      const [, backend = '', model] = /^([^/]*)(?:\/(.+))?$/s.exec(key.trim()) ?? [];
      if (!unset && model === undefined)
        throw new SkeinError('invalid', '<key>: write backend/model, as "skein models" lists it');
      const { id: project } = await invocation.openProject();
      const chosen = await invocation.call('models.default', {
        project,
        backend,
        model: unset ? null : (model ?? null),
        scope,
      });
      report(chosen, ({ warning }) => {
        say(`${chosen.backend} uses ${chosen.model === null ? 'its own default model' : asLine(chosen.model)}.`);
        if (warning !== null) warn(paint('yellow', asLine(warning)));
      });
    });
}

function printModels({ items, problems }: OutputOf<'models.list'>, invocation: Invocation): void {
  warn(...problems.map((problem) => paint('yellow', asLine(problem))));
  if (items.length === 0) return say(`No models. ${invocation.suggest('doctor')} shows what is missing.`);
  say(
    ...table(
      [
        { title: 'MODEL', cell: ({ backend, id, isDefault }) => `${backend}/${asLine(id)}${isDefault ? ' *' : ''}` },
        { title: 'NAME', cell: ({ label }) => asLine(label), flexible: true },
        { title: 'EFFORTS', cell: ({ efforts }) => asLine(efforts.join(', ')), optional: true },
      ],
      items,
    ),
    ...(items.some(({ isDefault }) => isDefault) ? [paint('dim', '* is used when a task names none')] : []),
  );
}
