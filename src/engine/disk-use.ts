import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DiskUse } from '../domain/reports.ts';
import type { TaskSummary } from '../domain/task.ts';
import type { Core } from './core.ts';
import { freeBytes } from './disk-watch.ts';
import { measureTrees } from './workspace/folders.ts';

/** Tasks that hold a worktree or are in the trash, which is where space can be won, and the totals over all. */
export async function measureDiskUse({ tasks, projects, home }: Core): Promise<DiskUse> {
  const items: DiskUse['items'] = [];
  for (const task of tasks.store.index.withFiles()) items.push(await measureTask(task));

  async function measureTask(task: TaskSummary): Promise<DiskUse['items'][number]> {
    const { id, title, project } = task;
    const shelf = task.shelf === 'trial' ? 'active' : task.shelf;
    const owner = projects.list().find((candidate) => candidate.id === project && !candidate.view().missing);
    const files = await (await owner?.workspaces(task))?.diskUse(task);
    const historyBytes = await measureTrees([tasks.store.folderFor(project, id).path]);
    return { id, title, project, shelf, worktreeBytes: 0, trashBytes: 0, ...files, historyBytes };
  }

  const isTask = (name: string): boolean => tasks.store.index.find(name) !== undefined;
  const folders = projects
    .list()
    .map((project) => project.scratchFolder)
    .filter((folder) => existsSync(folder));
  const loose = folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (isTask(name) ? [] : { folder, name })),
  );
  const isCache = ({ name }: { name: string }): boolean => ['.cache', '.tmp'].includes(name) || !name.startsWith('.');
  const pathsOf = (entries: typeof loose): string[] => entries.map(({ folder, name }) => join(folder, name));
  const cacheBytes = await measureTrees(pathsOf(loose.filter(isCache)));
  const otherBytes = await measureTrees([home.path, ...pathsOf(loose.filter((entry) => !isCache(entry)))]);
  const sizeOf = (item: DiskUse['items'][number]): number => item.worktreeBytes + item.trashBytes + item.historyBytes;
  return {
    items: items.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
    cacheBytes,
    totalBytes: items.reduce((sum, { worktreeBytes }) => sum + worktreeBytes, cacheBytes + otherBytes),
    freeBytes: freeBytes(home.path),
  };
}
