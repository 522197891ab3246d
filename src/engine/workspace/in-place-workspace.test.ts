import { existsSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { scratchFolder, scratchRepository, type Files } from '../../../test/support/scratch-repository.ts';
import { scratchProject, type ScratchTask } from '../../../test/support/scratch-workspaces.ts';
import { ProjectWorkspaces } from './project-workspaces.ts';
import type { Span } from './workspace.ts';

async function inPlace(files: Files | null) {
  const repo = scratchRepository(files);
  const project = await scratchProject(repo);
  return { repo, project, task: await project.startInPlace() };
}

const undo = (task: ScratchTask, ...undone: Span[]) => task.workspace.rewind(undone[0]!.before, { undone });
const text = (first: string, last: string) => `${first}\n${'middle\n'.repeat(9)}${last}\n`;

describe('a rewind in a shared checkout', () => {
  it("leaves other tasks' edits, the user's files, the index and HEAD", async () => {
    const { repo, project, task } = await inPlace({ a: '0', b: '0', c: '0' });
    const other = await project.startInPlace();
    const span = await task.turn(() => {
      task.write({ a: 'mine', 'new/file': 'mine' });
      rmSync(task.path('c'));
    });
    await other.turn(() => other.write({ b: 'theirs' }));
    repo.write({ 'notes.md': 'notes' });
    repo.git('add', 'b');
    const index = repo.read('.git/index');
    expect(await task.changedPaths([span])).toEqual(['a', 'c', 'new/file']);
    await undo(task, span);
    await undo(task, span);
    expect(repo.read('.git/index')).toBe(index);
    expect(repo.git('status', '--short')).toBe('M  b\n?? notes.md');
  });

  it('leaves the files that a changed .gitignore uncovered or hid', async () => {
    const { repo, task } = await inPlace({ '.gitignore': '.env\n' });
    repo.write({ '.env': 'secret', 'notes.md': 'notes', draft: 'old' });
    const span = await task.turn(() => task.write({ '.gitignore': 'notes.md\ndraft\n', draft: 'new', made: '' }));
    repo.write({ 'notes.md': 'more notes' });
    expect(await task.changedPaths([span])).toEqual(['.gitignore', 'draft', 'made']);
    await undo(task, span);
    expect(['.gitignore', '.env', 'notes.md', 'draft'].map((path) => repo.read(path))).toEqual([
      '.env\n',
      'secret',
      'more notes',
      'old',
    ]);
    expect(existsSync(repo.path('made'))).toBe(false);
  });

  it("takes only the task's lines out of a file that the user edited between and after its turns", async () => {
    const { repo, task } = await inPlace({ a: text('top', 'bottom') });
    const first = await task.turn(() => task.write({ a: text('one', 'bottom') }));
    repo.write({ a: text('one', 'user') });
    const second = await task.turn(() => task.write({ a: text('two', 'user') }));
    repo.write({ a: text('two', 'user again') });
    const { files } = await task.workspace.diff(second.after, { spans: [first, second] });
    expect(files[0]?.patch?.match(/^[+-]\w+/gm)).toEqual(['-top', '+two']);
    await undo(task, first, second);
    expect(repo.read('a')).toBe(text('top', 'user again'));
  });

  it.each<[string, Files]>([
    ['the same lines', { a: 'user' }],
    ['a file that the task made', { made: 'user' }],
    ['a folder in the place of a deleted file', { 'gone/file': 'user' }],
    ['an ignored file in the place of a deleted one', { '.git/info/exclude': 'loose', loose: 'user' }],
  ])('changes nothing if it would lose an edit to %s', async (_, edits) => {
    const { repo, task } = await inPlace({ a: '0', b: '0', gone: '0' });
    repo.write({ loose: '0' });
    const span = await task.turn(() => {
      task.write({ a: '1', b: '1', made: '1' });
      for (const name of ['gone', 'loose']) rmSync(task.path(name));
    });
    repo.write(edits);
    await expect(undo(task, span)).rejects.toMatchObject({ code: 'conflict' });
    for (const [path, content] of Object.entries({ b: '1', ...edits })) expect(repo.read(path)).toBe(content);
  });
});

describe('an approved commit', () => {
  it("takes the task's files, and leaves what the user has staged or edited", async () => {
    const { repo, task } = await inPlace({ a: '0', b: '0', c: '0' });
    repo.write({ b: 'staged', c: 'edited' });
    repo.git('add', 'b');
    const span = await task.turn(() => task.write({ a: 'mine' }));
    await task.workspace.commit(span.after, 'Edit a', { spans: [span] });
    expect(repo.git('show', '--format=%s', '--name-only', 'main')).toBe('Edit a\n\na');
    expect(repo.git('status', '--short')).toBe('M  b\n M c');
  });

  it('can be the first commit of a repository', async () => {
    const { repo, task } = await inPlace(null);
    const span = await task.turn(() => task.write({ a: 'a' }));
    expect(await task.workspace.countChanges(span.after, { spans: [span] })).toEqual({
      files: 1,
      additions: 1,
      deletions: 0,
    });
    await task.workspace.commit(span.after, 'Begin');
    expect([repo.git('log', '--format=%s', 'main'), repo.git('status', '--short')]).toEqual(['Begin', '']);
  });

  it('is refused once the user has moved on', async () => {
    const { repo, task } = await inPlace({ a: '0' });
    const span = await task.turn(() => task.write({ a: '1' }));
    repo.commit({ a: '2' });
    await expect(task.workspace.commit(span.after, 'Late')).rejects.toMatchObject({ code: 'conflict' });
  });
});

it('has no snapshots in a folder without git, and says why there is no diff', async () => {
  const workspaces = new ProjectWorkspaces({ folder: scratchFolder(), repository: null });
  const workspace = workspaces.open({
    id: '00000000',
    folder: scratchFolder(),
    branch: null,
    worktree: null,
    base: null,
    seed: null,
  });
  expect(await workspace.snapshot('turn')).toBeNull();
  await expect(workspace.diff({ commit: '', tree: '', head: null }, { spans: [] })).rejects.toThrow(
    'not in a git repository',
  );
});
