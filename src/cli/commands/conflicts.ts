import type { Command } from 'commander';
import { nameSome } from '../../domain/landing-rules.ts';
import { Deriver } from '../derive.ts';
import type { Invocation } from '../invocation.ts';
import { table } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';

export function define(program: Command, invocation: Invocation): void {
  new Deriver(program, invocation).routine('conflicts', 'conflicts.list', {
    print({ items }) {
      if (items.length === 0) return ['No conflicts.'];
      const behind = items.find(({ base }) => base !== null)?.tasks[0];
      const lines = table(
        [
          { title: 'TASK', cell: ({ tasks }) => tasks[0] ?? '' },
          { title: 'WITH', cell: ({ tasks, base }) => tasks[1] ?? asLine(base ?? '') },
          { title: 'FILES', cell: ({ files }) => asLine(nameSome(files)), flexible: true },
        ],
        items,
      );
      return behind
        ? [...lines, '', `Have its agent resolve one: ${invocation.suggest(`tasks update-from-base ${behind}`)}`]
        : lines;
    },
  });
}
