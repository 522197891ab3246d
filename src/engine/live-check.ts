import { once } from 'node:events';
import { messageOf } from '../domain/errors.ts';
import type { BackendStatus, Finding } from '../domain/reports.ts';
import { isSettled } from '../domain/task-status.ts';
import type { TaskRecord } from '../domain/task.ts';
import { DEFAULT_WORKFLOW_NAME } from '../kit/workflows/catalog.ts';
import type { Engine } from './engine.ts';
import type { Project } from './projects/project.ts';

const DEADLINE_MS = 2 * 60_000;
const PROMPT = 'This is a connection test. Use no tool, and reply with the one word: ready';

type Parts = Pick<Engine, 'tasks' | 'intake' | 'shelves'>;

/** Runs one real turn as a task, so that sandbox, variables and login are those that a task would get. */
export async function checkLive(
  engine: Parts,
  project: Project,
  { id: backend, label }: BackendStatus,
): Promise<Finding> {
  const name = `${label}, live`;
  try {
    const wanted = { prompt: PROMPT, title: `Live check of ${label}`, workflow: DEFAULT_WORKFLOW_NAME, priority: 100 };
    const { id } = await engine.intake.create({ ...wanted, project: project.id, backend });
    const { status, error, reason, backend: ran } = await untilStopped(engine, id);
    const answered = engine.tasks.transcript(id).events.some(({ type }) => type === 'text');
    await engine.shelves.delete({ id });
    if (status !== 'done' || !answered || ran !== backend) {
      const cause = ran === backend ? (error ?? reason ?? 'It gave no plain answer in time') : `The task ran on ${ran}`;
      return { name, state: 'warning', detail: cause, fix: `skein tasks log ${id}` };
    }
    await engine.shelves.emptyTrash([id]);
    return { name, state: 'ok', detail: 'It answered a real turn', fix: null };
  } catch (error) {
    return { name, state: 'warning', detail: messageOf(error), fix: null };
  }
}

async function untilStopped({ tasks }: Parts, id: string): Promise<TaskRecord> {
  const stopped = new AbortController();
  const look = (): void => {
    const { status } = tasks.get(id);
    if (isSettled(status) || status === 'waiting') stopped.abort();
  };
  const over = once(AbortSignal.any([stopped.signal, AbortSignal.timeout(DEADLINE_MS)]), 'abort');
  const unsubscribe = tasks.subscribe({ onTask: look });
  look();
  await over;
  unsubscribe();
  return tasks.get(id);
}
