import type { Command } from 'commander';
import { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { variantTable } from '../views/variants.ts';
import { printDiff } from './task-diff.ts';

export function define(program: Command, invocation: Invocation): void {
  const variants = new Deriver(
    program.command('variants').description('Compare the variants of a task, and pick one'),
    invocation,
  );
  variants.routine('compare', 'variants.compare', {
    positional: ['id'],
    print: ({ items }) => variantTable(items, invocation),
  });
  const diff = variants.declare('diff', 'variants.diff', { positional: ['id', 'other'] });
  diff.command.option('--stat', 'Only the files and their line counts').action(async () => {
    const input = await diff.input();
    await printDiff(invocation, input.id, await invocation.call('variants.diff', input), diff.command.opts());
  });
  variants.routine('pick', 'variants.pick', {
    positional: ['id'],
    print: ({ trashed }) => [
      trashed.length === 0
        ? 'It was the only one left.'
        : `In the trash: ${trashed.join(', ')}. To undo that: ${invocation.suggest('tasks restore <id>')}`,
    ],
  });
}
