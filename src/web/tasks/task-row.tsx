import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { TaskSummary } from '../../domain/task.ts';
import { Age } from '../ui/age.tsx';
import { activityOf, LineCounts, Load, Marks, Spend, StatusIcon } from './task-facts.tsx';

interface TaskRowProps {
  task: TaskSummary;
  current: boolean;
  showProject: boolean;
}

export const TaskRow = memo(function TaskRow({ task, current, showProject }: TaskRowProps): ReactNode {
  return (
    <Link
      href={`/tasks/${task.id}`}
      className="task-row"
      data-task={task.id}
      aria-current={current ? 'page' : undefined}
    >
      <StatusIcon status={task.status} />
      <span className="task-row-text">
        <span className="task-row-title clip" title={task.title}>
          {task.title}
        </span>
        <span className="task-row-activity line">
          <Marks task={task} />
          <span className="clip">{activityOf(task)}</span>
        </span>
      </span>
      <span className="task-row-facts">
        <Load task={task} />
        {showProject && <span className="clip">{task.project}</span>}
        <span className="task-row-cell">{task.backend !== 'demo' && task.backend}</span>
        <span className="task-row-cell">
          <Spend task={task} />
        </span>
      </span>
      <span className="task-row-size">{task.changes && <LineCounts {...task.changes} />}</span>
      <Age since={task.settledAt ?? task.createdAt} />
    </Link>
  );
});
