import prettyMs from 'pretty-ms';
import type { Request } from '../../domain/request.ts';
import type { TaskStatus } from '../../domain/task-status.ts';
import type { ChangeCount, TaskSummary } from '../../domain/task.ts';
import type { Usage } from '../../domain/usage.ts';
import { paint, type Style } from '../terminal/output.ts';
import { asLine, counted } from '../terminal/text.ts';

const STATUS_STYLES: Record<TaskStatus, Style> = {
  queued: 'dim',
  running: 'cyan',
  waiting: 'yellow',
  review: 'magenta',
  done: 'green',
  failed: 'red',
  cancelled: 'dim',
};

export function statusWord(status: TaskStatus): string {
  return paint(STATUS_STYLES[status], status);
}

export function openRequest(task: TaskSummary): Request | undefined {
  return task.requests.find(({ answer }) => answer === null);
}

/** What the task is doing, waits for, or failed of. */
export function doing(task: TaskSummary): string {
  const step = task.steps.find(({ status }) => status === 'running');
  return asLine(task.error ?? task.reason ?? task.live?.activity ?? step?.name ?? '');
}

export function lineCounts({ additions, deletions }: Omit<ChangeCount, 'files'>): string {
  return `${paint('green', `+${additions}`)} ${paint('red', `-${deletions}`)}`;
}

export function describeChanges(changes: ChangeCount | null): string {
  return changes?.files ? `${counted(changes.files, 'file')} ${lineCounts(changes)}` : '';
}

export function describeCost({ costUsd }: Usage): string {
  if (costUsd === null) return '';
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
}

export function describeTokens(usage: Usage): string {
  const read = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  return read + usage.outputTokens === 0 ? '' : `${roughly(read)} tokens in, ${roughly(usage.outputTokens)} out`;
}

export function elapsed(since: string, unitCount = 1): string {
  return prettyMs(Math.max(1000, Date.now() - Date.parse(since)), { unitCount, secondsDecimalDigits: 0 });
}

export function joinFacts(...facts: string[]): string {
  return facts.filter(Boolean).join(paint('dim', ' · '));
}

function roughly(count: number): string {
  if (count < 1000) return `${count}`;
  return count < 1e6 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}
