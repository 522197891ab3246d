import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { OutputOf } from '../../operations/table.ts';
import { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { report, say } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';

export function define(program: Command, invocation: Invocation): void {
  const hooks = new Deriver(
    program.command('hooks').description('Run your own programs when sessions and turns start and end'),
    invocation,
  );
  hooks.routine('list', 'hooks.list', { print: describeHooks });
  const add = hooks.declare('add', 'hooks.add', { positional: ['name', 'event', 'executable'] });
  add.command.action(async () => {
    const typed = await add.input();
    report(await invocation.call('hooks.add', { ...typed, executable: resolve(typed.executable) }), ({ id, sha256 }) =>
      say(`Pinned at ${sha256}. It will run outside the sandbox, after: ${invocation.suggest(`hooks enable ${id}`)}`),
    );
  });
  for (const [word, enabled] of [['enable', true] as const, ['disable', false] as const]) {
    hooks.routine(word, 'hooks.update', {
      summary: enabled ? 'Let a hook run, while the hooks plugin is on' : 'Keep a hook from running',
      positional: ['name'],
      fixed: { enabled },
      print: ({ id }) => [enabled ? `${id} is enabled, and runs while the hooks plugin is on.` : `${id} is disabled.`],
    });
  }
  hooks.routine('remove', 'hooks.remove', { positional: ['name'], print: ({ id }) => [`Removed ${id}.`] });
}

function describeHooks({ items, on, problems }: OutputOf<'hooks.list'>): string[] {
  const rows = table(
    [
      { title: 'HOOK', cell: ({ id }) => id },
      { title: 'EVENT', cell: ({ event }) => event },
      { title: 'STATE', cell: ({ changed, enabled }) => (changed ? 'changed' : enabled ? 'enabled' : 'disabled') },
      { title: 'PROGRAM', cell: ({ executable }) => asLine(executable), flexible: true },
    ],
    items,
  );
  const off = on ? [] : ['No hook runs until: skein plugins enable hooks'];
  return [...(items.length > 0 ? [...rows, ...off] : ['There are no hooks.']), ...problems.map(asLine)];
}
