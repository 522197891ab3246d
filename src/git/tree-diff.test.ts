import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratchRepository, type Checkout } from '../../test/support/scratch-repository.ts';
import { onDisk } from './raw-path.ts';
import { objectStore } from './repository.ts';
import { diffTrees, MAX_FILE_PATCH_BYTES, MAX_TOTAL_PATCH_BYTES } from './tree-diff.ts';

const lastCommit = (repo: Checkout, path?: string) =>
  diffTrees(objectStore({ root: repo.root, commonDir: repo.path('.git') }), { from: 'HEAD~', to: 'HEAD' }, path);
const lines = (word: string) => `${word}\n`.repeat(20);

it('gives each file its own patch, whatever its name or kind', async () => {
  const repo = scratchRepository({ '指南 a.md': lines('guide'), gone: 'x\n', link: 'file\n' });
  repo.git('mv', '指南 a.md', '指南 "b".md');
  for (const name of ['gone', 'link']) rmSync(repo.path(name));
  symlinkSync('target', repo.path('link'));
  writeFileSync(onDisk(repo.root, 'caf\xe9'), 'latin\n');
  repo.commit({ 'image.png': Buffer.from([0, 1, 2]), 'two\nlines': 'diff --git a/x b/x\n', ':(top)*': 'magic\n' });

  const { files, total } = await lastCommit(repo);
  const holding = (text: string) => expect.stringContaining(text);
  expect(files).toMatchObject([
    { path: ':(top)*', status: 'added', patch: holding('+magic') },
    { path: 'caf\\351', status: 'added', patch: holding('+latin') },
    { path: 'gone', status: 'deleted', deletions: 1, patch: holding('-x') },
    { path: 'image.png', binary: true, additions: 0 },
    { path: 'link', status: 'modified', patch: expect.stringMatching(/-file[^]*\+target/) },
    { path: 'two\nlines', patch: holding('+diff --git') },
    { path: '指南 "b".md', oldPath: '指南 a.md', status: 'renamed', patch: holding('rename from 指南 a.md') },
  ]);
  expect(total).toEqual({ files: 7, additions: 4, deletions: 2 });
  for (const file of files) expect((await lastCommit(repo, file.path)).files).toEqual([file]);
  expect((await lastCommit(repo, 'absent')).files).toEqual([]);
});

it("is the same under any of the user's diff settings", async () => {
  const repo = scratchRepository({ 'é.txt': 'a\n\nb\n', old: lines('same'), '.gitattributes': '*.txt diff=odd\n' });
  repo.git('mv', 'old', 'new');
  repo.commit({ 'é.txt': 'a\n\nc\n' });
  const plain = await lastCommit(repo);
  const settings = [
    'noprefix=true',
    'external=false',
    'renames=false',
    'context=0',
    'suppressBlankEmpty=true',
    'odd.textconv=false',
  ];
  for (const setting of [...settings.map((each) => `diff.${each}`), 'color.ui=always', 'core.abbrev=20']) {
    repo.git('config', ...setting.split('='));
  }
  expect(await lastCommit(repo)).toEqual(plain);
});

it('leaves out patches past its limits, and gives them by path', async () => {
  const repo = scratchRepository();
  const count = MAX_TOTAL_PATCH_BYTES / (MAX_FILE_PATCH_BYTES / 2);
  const many = Array.from({ length: count }, (_, at) => [`m${100 + at}`, 'x'.repeat(MAX_FILE_PATCH_BYTES / 2)]);
  repo.commit({ big: 'y'.repeat(MAX_FILE_PATCH_BYTES), ...Object.fromEntries(many), small: 'z\n' });
  const omitted = (await lastCommit(repo)).files.filter(({ patch }) => patch === null).map(({ path }) => path);
  expect(omitted).toEqual(['big', `m${99 + count}`]);
  expect((await lastCommit(repo, 'big')).files[0]?.patch).toContain('y'.repeat(MAX_FILE_PATCH_BYTES));
});
