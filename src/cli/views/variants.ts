import prettyMs from 'pretty-ms';
import type { Ranked } from '../../domain/variants.ts';
import type { Invocation } from '../invocation.ts';
import { table } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';
import { describeChanges, describeCost, statusWord } from './task-facts.ts';

export function variantTable(ranked: Ranked[], invocation: Invocation): string[] {
  const [best, second] = ranked.map(({ task }) => task.id);
  const rows = table<Ranked>(
    [
      { title: 'VARIANT', cell: ({ task }) => `${task.variant?.label} ${task.id}` },
      { title: 'STATUS', cell: ({ task }) => statusWord(task.status) },
      {
        title: 'AGENT',
        cell: ({ task }) =>
          asLine([task.backend, task.steps.find(({ model }) => model)?.model].filter(Boolean).join(' ')),
        optional: true,
      },
      {
        title: 'CHECKS',
        cell: ({ evidence }) => (evidence.checks === 0 ? 'none' : `${evidence.checksPassed}/${evidence.checks}`),
      },
      { title: 'VERDICT', cell: ({ evidence }) => evidence.verdict ?? '', optional: true },
      { title: 'CHANGES', cell: ({ task }) => describeChanges(task.changes) },
      { title: 'COST', cell: ({ task }) => describeCost(task), optional: true },
      { title: 'TIME', cell: ({ evidence }) => prettyMs(evidence.workMs, { unitCount: 2 }), optional: true },
      { title: 'AHEAD OF THE NEXT', cell: ({ lead }) => lead ?? '', flexible: true },
    ],
    ranked,
  );
  const next = second === undefined ? [] : [`variants diff ${best} ${second}`, `variants pick ${best}`];
  return [...rows, ...(next.length > 0 ? [''] : []), ...next.map((command) => `  ${invocation.suggest(command)}`)];
}
