import './watch.css';
import { Columns3, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { isSettled } from '../../domain/task-status.ts';
import type { TaskSummary } from '../../domain/task.ts';
import { refreshTasks, useTaskStore } from '../data/task-store.ts';
import { openRequestOf, RequestCard } from '../task/request-card.tsx';
import { StopButton } from '../task/task-header.tsx';
import { activityOf, LineCounts, Load, Marks, StatusIcon } from '../tasks/task-facts.tsx';
import { LiveThread, useThread } from '../thread/thread.tsx';
import { Button } from '../ui/controls.tsx';
import { Blank, Pending } from '../ui/feedback.tsx';

const MAX_PANES = 16;

function isAtWork({ status }: TaskSummary): boolean {
  return status === 'running' || status === 'waiting';
}

/** A pane keeps its place when its task ends, until it is closed or another task needs the room. */
function arrange(shown: readonly string[], tasks: ReadonlyMap<string, TaskSummary>): TaskSummary[] {
  const kept = shown.flatMap((id) => tasks.get(id) ?? []).filter(({ shelf }) => shelf === 'active');
  const added = [...tasks.values()].filter((task) => isAtWork(task) && !shown.includes(task.id));
  const all = [...kept, ...added.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt))];
  return (all.length > MAX_PANES ? all.filter(({ status }) => !isSettled(status)) : all).slice(0, MAX_PANES);
}

export function WatchPage(): ReactNode {
  const { tasks, paging, error } = useTaskStore();
  const [shown, setShown] = useState<readonly string[]>([]);
  const panes = arrange(shown, tasks);
  const ids = panes.map(({ id }) => id);
  if (ids.join() !== shown.join()) setShown(ids);

  if (!paging.unsettled) return <Pending what="tasks" error={error} reload={refreshTasks} />;
  if (panes.length === 0) {
    return (
      <Blank icon={Columns3} title="Nothing is running">
        Tasks appear here side by side, with their live threads, as they start.
      </Blank>
    );
  }
  return (
    <div className="wall scroller">
      <h1 className="unseen">Watch</h1>
      {panes.map((task) => (
        <Pane key={task.id} task={task} onClose={() => setShown(ids.filter((id) => id !== task.id))} />
      ))}
    </div>
  );
}

function Pane({ task, onClose }: { task: TaskSummary; onClose: () => void }): ReactNode {
  const { id, title, status, changes } = task;
  const thread = useThread(id);
  const request = openRequestOf(task);
  return (
    <article className="pane" aria-label={title}>
      <header className="line">
        <StatusIcon status={status} />
        <Link href={`/tasks/${id}`} className="grow clip" title={title}>
          {title}
        </Link>
        {isSettled(status) ? <Button label="Close" icon={X} iconOnly onPress={onClose} /> : <StopButton task={task} />}
      </header>
      <LiveThread reading={thread} taskId={id} status={status} />
      {request && <RequestCard key={request.id} taskId={id} request={request} />}
      <footer className="line faint">
        <Marks task={task} />
        <span className="grow clip">{request ? task.reason : activityOf(task)}</span>
        <Load task={task} />
        {changes && <LineCounts {...changes} />}
      </footer>
    </article>
  );
}
