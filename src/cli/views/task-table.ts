import type { Page } from '../../domain/task-requests.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { paint } from '../terminal/output.ts';
import { table, type Column } from '../terminal/table.ts';
import { asLine } from '../terminal/text.ts';
import { describeCost, doing, elapsed, lineCounts, statusWord } from './task-facts.ts';

export function taskPage({ items, total, nextCursor }: Page<TaskSummary>, whenEmpty: string): string[] {
  if (items.length === 0) return [whenEmpty];
  const more =
    nextCursor === null ? [] : [paint('dim', `${items.length} of ${total}. For more, add --cursor ${nextCursor}`)];
  return [...taskTable(items), ...more];
}

export function taskTable(tasks: readonly TaskSummary[]): string[] {
  const manyProjects = new Set(tasks.map(({ project }) => project)).size > 1;
  const columns: Column<TaskSummary>[] = [
    { title: 'ID', cell: ({ id }) => id },
    { title: 'STATUS', cell: ({ status }) => statusWord(status) },
    { title: 'TITLE', cell: ({ title }) => asLine(title), flexible: true },
    { title: 'AGE', cell: ({ createdAt }) => elapsed(createdAt), right: true, optional: true },
    { title: 'NOW', cell: (task) => paint('dim', doing(task)), flexible: true, optional: true },
    { title: 'PROJECT', cell: ({ project }) => (manyProjects ? asLine(project) : ''), optional: true },
    { title: 'CHANGES', cell: ({ changes }) => (changes?.files ? lineCounts(changes) : ''), optional: true },
    { title: 'COST', cell: describeCost, right: true, optional: true },
    { title: 'AGENT', cell: ({ backend }) => asLine(backend), optional: true },
    { title: 'CPU', cell: ({ live }) => measure(live?.cpuPercent, '%'), right: true, optional: true },
    { title: 'MEMORY', cell: ({ live }) => measure(live?.memoryMb, ' MB'), right: true, optional: true },
  ];
  return table(columns, tasks);
}

function measure(value: number | null | undefined, unit: string): string {
  return typeof value === 'number' ? `${Math.round(value)}${unit}` : '';
}
