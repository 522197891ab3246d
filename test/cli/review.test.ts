import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { Checkout, scratchRepository } from '../support/scratch-repository.ts';
import { serveScratch, SKEIN_BIN } from '../support/scratch-skein.ts';
import { printed } from './drive.ts';

test('a piped diff rebuilds the exact files in a repository that has none of their objects', async () => {
  const base = { 'é.txt': Buffer.from('caf\xe9\r\nold\r\n', 'latin1'), 'logo.bin': Buffer.from([0, 1, 255]) };
  const skein = await serveScratch({ files: base });
  const { id, worktree } = await skein.finish(fake({ write: { 'plain.txt': 'ü\n' } }));
  const files = new Checkout(worktree);
  files.write({
    'é.txt': Buffer.from('caf\xe9\r\nna\xefve', 'latin1'),
    'logo.bin': Buffer.from([0, 2, 254]),
    'large.txt': Buffer.from('\x82\xa0 Shift JIS\n'.repeat(30_000), 'latin1'),
  });
  const options = { cwd: skein.repository.root, env: skein.environment };
  const patch = execFileSync(process.execPath, [SKEIN_BIN, 'tasks', 'diff', id], options);

  const elsewhere = scratchRepository(base);
  elsewhere.write({ '.git/task.patch': patch });
  elsewhere.git('apply', '--index', '.git/task.patch');
  expect(elsewhere.git('write-tree')).toBe((await skein.task(id)).tree);
});

test('a review is written, sent and followed up on the command line', async () => {
  const skein = await serveScratch();
  const { id } = await skein.finish(fake({ write: { 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n' } }));
  const noLine = await skein.command(['review', 'comment', id, 'a.txt', 'Why?']);
  expect(noLine).toMatchObject({ code: 2, stderr: expect.stringContaining('a.txt:12') });
  await printed(skein, 'review', 'comment', id, 'a.txt:1-2', 'Too \u001b[31mshort');
  expect(await printed(skein, 'review', 'show', id)).toMatch(/a\.txt:1-2 +draft\n +Too ␛\[31mshort/);

  await printed(skein, 'review', 'send', id, fake({ write: { 'a.txt': 'one\n2\n' } }));
  await skein.settled(id);
  expect(await printed(skein, 'tasks', 'diff', id, '--since-review')).toMatch(/^diff --git a\/a\.txt[^]*-two\n\+2\n$/);
  expect(await printed(skein, 'review', 'revert', id, 'b.txt')).toContain(`tasks rewind ${id}`);
  const [, commit] = /^(\w+) .*Revert b\.txt$/m.exec(await printed(skein, 'tasks', 'commits', id));
  expect(await printed(skein, 'tasks', 'diff', id, '--commit', commit, '--stat')).toMatch(/deleted .*b\.txt\n1 file/);
});
