import type { TaskStatus } from '../../domain/task-status.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { LiveRegion } from '../terminal/live-region.ts';
import { paint } from '../terminal/output.ts';
import { cut } from '../terminal/table.ts';
import { joinFacts, statusWord } from '../views/task-facts.ts';
import { taskTable } from '../views/task-table.ts';

/** What needs the user comes first, so that a short terminal still shows it. */
const ORDER: readonly TaskStatus[] = ['waiting', 'running', 'queued'];
const ROWS_AROUND_TASKS = 5;

export function openLiveTable(unsettled: () => TaskSummary[], hint: string): LiveRegion {
  const region = new LiveRegion(({ columns, rows, spinner }) => {
    const groups = ORDER.map((status) => ({ status, tasks: unsettled().filter((task) => task.status === status) }));
    const tasks = groups.flatMap((group) => group.tasks);
    const counts = groups.map(({ status, tasks: { length } }) => (length > 0 ? `${length} ${statusWord(status)}` : ''));
    const moving = tasks.some(({ status }) => status === 'running');
    const summary = joinFacts(...(tasks.length > 0 ? counts : ['No task is running']), paint('dim', hint));
    const shown = tasks.slice(0, Math.max(1, rows - ROWS_AROUND_TASKS));
    const footer = cut(`${moving ? `${paint('cyan', spinner)} ` : ''}${summary}`, columns);
    return { lines: ['', ...(tasks.length > 0 ? [...taskTable(shown), ''] : []), footer], moving };
  });
  region.open();
  return region;
}
