import { useEffect } from 'react';
import { create } from 'zustand';
import { isOnRadar } from '../../domain/landing-rules.ts';
import type { Conflict } from '../../domain/landing.ts';
import type { TaskSummary } from '../../domain/task.ts';
import type { InputOf } from '../../operations/table.ts';
import { api } from '../data/api.ts';
import { useTaskStore } from '../data/task-store.ts';
import { useReturn } from '../ui/use-return.ts';

type Look = InputOf<'conflicts.list'>['look'];

const SETTLE_MS = 50;
const SHORTEST_PAUSE_MS = 2000;
/** Reading worktrees mid-turn may take about a tenth of the time, however large they are. */
const PAUSE_FACTOR = 10;

const useConflicts = create<readonly Conflict[]>(() => []);
let latestRequest = 0;

export function useConflictsOf(id: string): Conflict[] {
  return useConflicts().filter(({ tasks }) => tasks.includes(id));
}

function projectsWith(wanted: (task: TaskSummary) => boolean): string[] {
  return [...new Set([...useTaskStore.getState().tasks.values()].filter(wanted).map(({ project }) => project))];
}

function isAtWork({ status, branch, shelf }: TaskSummary): boolean {
  return status === 'running' && branch !== null && shelf === 'active';
}

/** A project that cannot be read has its trouble shown elsewhere. */
async function scan(look: Look): Promise<void> {
  if (document.hidden) return;
  const request = ++latestRequest;
  const projects = projectsWith((task) => isOnRadar(task) || (look !== 'none' && isAtWork(task)));
  const pages = await Promise.allSettled(projects.map((project) => api.call('conflicts.list', { project, look })));
  const found = pages.flatMap((page) => (page.status === 'fulfilled' ? page.value.items : []));
  if (request === latestRequest) useConflicts.setState(found, true);
}

/** Asks again when a task's files have changed, now and then while agents work, and when the user comes back. */
export function useRadar(): void {
  const watched = useTaskStore(({ tasks }) =>
    [...tasks.values()].flatMap((task) => (isOnRadar(task) ? `${task.id}${task.tree}${task.base?.commit}` : [])).join(),
  );
  const anyAtWork = useTaskStore(({ tasks }) => [...tasks.values()].some(isAtWork));

  useEffect(() => {
    const timer = setTimeout(() => void scan('none'), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [watched]);

  useEffect(() => {
    if (!anyAtWork) return undefined;
    let isOver = false;
    async function look(): Promise<void> {
      const start = performance.now();
      if (!isOver) await scan('working');
      if (!isOver)
        setTimeout(() => void look(), Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - start)));
    }
    setTimeout(() => void look(), SHORTEST_PAUSE_MS);
    return () => void (isOver = true);
  }, [anyAtWork]);

  useReturn(() => void scan('all'));
}
