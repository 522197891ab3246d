import { Check, Circle, Clock, Pause, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isStale } from '../../domain/task-status.ts';
import type { StepState, TaskSummary } from '../../domain/task.ts';
import { Badge } from '../ui/controls.tsx';
import { Mark, RUNNING, type MarkStyle } from '../ui/mark.tsx';

type Standing = StepState['status'] | 'stale' | 'paused';

export const MARKS: Record<Standing, MarkStyle> = {
  pending: { icon: Circle, tone: 'quiet' },
  running: RUNNING,
  paused: { icon: Pause, tone: 'warn' },
  passed: { icon: Check, tone: 'good' },
  stale: { icon: Clock, tone: 'warn' },
  failed: { icon: X, tone: 'bad' },
};

export function standingOf(step: StepState, task: TaskSummary): Standing {
  if (isStale(step, task)) return 'stale';
  return step.status === 'running' && task.status !== 'running' ? 'paused' : step.status;
}

export function StepRail({ task }: { task: TaskSummary }): ReactNode {
  if (task.steps.length < 2) return null;
  return (
    <ol className="step-rail" aria-label="Steps">
      {task.steps.map((step) => {
        const standing = standingOf(step, task);

        return (
          <li key={step.id} className="line" data-standing={standing}>
            <Mark {...MARKS[standing]} label={standing} />
            {step.name}
            {step.runs > 1 && (
              <span className="faint" title={`Ran ${step.runs} times`}>
                ×{step.runs}
              </span>
            )}
            {step.verdict && <Badge tone="accent">{step.verdict}</Badge>}
            {standing === 'stale' && (
              <Badge tone="warn" hint="Files have changed since it passed">
                Stale
              </Badge>
            )}
            {standing === 'failed' && step.exitCode !== null && <Badge tone="bad">exit {step.exitCode}</Badge>}
          </li>
        );
      })}
    </ol>
  );
}
