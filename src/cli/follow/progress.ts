import type { TaskSummary } from '../../domain/task.ts';
import { LiveRegion } from '../terminal/live-region.ts';
import { paint } from '../terminal/output.ts';
import { cut } from '../terminal/table.ts';
import { describeCost, doing, elapsed, joinFacts, statusWord } from '../views/task-facts.ts';

const MAX_PREVIEW_ROWS = 12;

/** The line that is being written, and under it one that says what the task is doing. */
export function progressRegion(now: () => { task: TaskSummary; preview: string[]; hint: string }): LiveRegion {
  return new LiveRegion(({ columns, spinner }) => {
    const { task, preview, hint } = now();
    const facts = joinFacts(
      statusWord(task.status),
      elapsed(task.queuedAt, 2),
      describeCost(task),
      paint('dim', hint),
      doing(task),
    );
    const lines = preview.flatMap((text) => text.split('\n')).slice(-MAX_PREVIEW_ROWS);
    return { lines: [...lines, '', cut(`${paint('cyan', spinner)} ${facts}`, columns)], moving: true };
  });
}
