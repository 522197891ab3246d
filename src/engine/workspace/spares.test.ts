import { existsSync, rmSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchRepository } from '../../../test/support/scratch-repository.ts';
import { scratchProject, setVariables, watchedGit } from '../../../test/support/scratch-workspaces.ts';

async function withSpare() {
  const files = {
    '.gitignore': 'node_modules\n.env\n',
    'package.json': '{}',
    'package-lock.json': '1',
    a: 'a\n',
    b: 'b',
  };
  const repo = scratchRepository(files);
  repo.write({ 'node_modules/x': 'first' });
  const project = await scratchProject(repo);
  await project.prepareSpare();
  return { repo, project };
}

it('survives a restart, and is claimed with no git process and no copying', async () => {
  const { project } = await withSpare();
  project.restart();
  const git = watchedGit();
  setVariables({ PATH: git.PATH });
  const task = await project.place();
  const { ctimeMs } = statSync(task.path('node_modules/x'));
  await project.checkOut(task);
  expect(git.calls()).toBe(0);
  expect(statSync(task.path('node_modules/x')).ctimeMs).toBe(ctimeMs);
  expect(task.git('status', '--short', '--branch')).toBe(`## ${task.placement.branch}`);
});

it('catches up with new commits, dependencies and included files', async () => {
  const { repo, project } = await withSpare();
  rmSync(repo.path('b'));
  rmSync(repo.path('node_modules'), { recursive: true });
  repo.commit({
    a: 'new',
    'package-lock.json': '2',
    '.worktreeinclude': '.env',
    '.env': 'late',
    'node_modules/y': 'second',
  });
  const task = await project.start();
  expect(['a', '.env', 'node_modules/y'].map((path) => task.read(path))).toEqual(['new', 'late', 'second']);
  expect(['b', 'node_modules/x'].filter((path) => existsSync(task.path(path)))).toEqual([]);
  expect(task.git('status', '--short')).toBe('');
});

it('is made again when the attributes of unchanged files have changed', async () => {
  const { repo, project } = await withSpare();
  repo.commit({ '.gitattributes': 'a eol=crlf\n' });
  expect((await project.start()).read('a')).toBe('a\r\n');
});

it('goes to one task only, even while it is being made', async () => {
  const repo = scratchRepository();
  const project = await scratchProject(repo);
  const preparing = project.prepareSpare();
  const [first, second] = await Promise.all([project.start(), project.start()]);
  first.write({ leak: '' });
  await preparing;
  await project.workspaces.discardSpare();
  expect([await first.changedPaths(), await second.changedPaths()]).toEqual([['leak'], []]);
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(3);
});

it('is not offered again after a crash, if a task has its id', async () => {
  const { project } = await withSpare();
  const { id } = project.workspaces.reserve(() => false);
  project.restart();
  expect(project.workspaces.reserve((each) => each === id).id).not.toBe(id);
});

it('is discarded without a trace, but a worktree made by hand beside it is not', async () => {
  const { repo, project } = await withSpare();
  repo.git('worktree', 'add', `${project.folder}/0123abcd`);
  project.restart();
  await project.workspaces.discardSpare();
  expect(repo.git('worktree', 'list').split('\n')).toEqual([expect.any(String), expect.stringContaining('0123abcd')]);
  expect(existsSync(`${project.folder}/0123abcd/a`)).toBe(true);
});

it('fails quietly in a repository without commits', async () => {
  const project = await scratchProject(scratchRepository(null));
  await project.prepareSpare();
  expect(existsSync(project.workspaces.reserve(() => false).path)).toBe(false);
});
