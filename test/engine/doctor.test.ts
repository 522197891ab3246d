import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { ScratchSkein, serveScratch } from '../support/scratch-skein.ts';

const findingOf = ({ findings }, name) => findings.find((finding) => finding.name === name);
const rewrite = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

test('doctor shows path, version and login, and warns of an untested version', async () => {
  const skein = await serveScratch();
  const program = skein.environment.SKEIN_CLAUDE_BIN;
  const tested = findingOf(await skein.client.call('doctor', {}), 'Claude Code');
  expect(tested).toMatchObject({ state: 'ok', detail: `2.1.358, Claude subscription, ${program}` });
  rewrite(program, '2.1.358', '9.0.0');
  const untested = findingOf(await skein.client.call('doctor', {}), 'Claude Code');
  expect(untested).toMatchObject({
    state: 'warning',
    detail: expect.stringMatching(/^9\.0\.0.*tested with 2\.1\.358/),
  });
});

test('a task that names no backend starts no CLI beyond the first that is ready', async () => {
  const skein = new ScratchSkein();
  const program = join(skein.userHome, 'bin/pi');
  writeFileSync(program, '#!/bin/sh\ntouch "$0.asked"\n', { mode: 0o755 });
  await skein.serve({ ...skein.environment, SKEIN_PI_BIN: program });
  expect([(await skein.finish('x')).backend, existsSync(`${program}.asked`)]).toEqual(['claude', false]);
  await skein.client.call('doctor', {});
  expect(existsSync(`${program}.asked`)).toBe(true);
});

test('a pinned program runs until it changes, and then not at all', async () => {
  const skein = await serveScratch();
  await skein.client.call('doctor', { pin: 'claude' });
  expect((await skein.finish('x', { backend: 'claude' })).status).toBe('done');
  appendFileSync(skein.environment.SKEIN_CLAUDE_BIN, '\n');
  expect((await skein.finish('x', { backend: 'claude' })).error).toMatch(/not the Claude Code that you pinned/);
  expect([findingOf(await skein.client.call('doctor', {}), 'Claude Code').state, skein.turns().length]).toEqual([
    'warning',
    1,
  ]);
  await skein.client.call('doctor', { unpin: 'claude' });
  expect((await skein.finish('x', { backend: 'claude' })).status).toBe('done');
});

test('a live check needs a real answer, and leaves nothing behind when it gets one', async () => {
  const skein = await serveScratch();
  expect(findingOf(await skein.client.call('doctor', { live: true }), 'Claude Code, live').state).toBe('warning');
  rewrite(skein.environment.SKEIN_CLAUDE_BIN, 'script: [], position', "script: [{ say: 'ready' }], position");
  expect(findingOf(await skein.client.call('doctor', { live: true }), 'Claude Code, live').state).toBe('ok');
  const totals = await Promise.all(
    ['active', 'trash'].map(async (shelf) => (await skein.client.call('tasks.list', { shelf })).total),
  );
  expect([totals, skein.repository.git('branch', '--list', 'skein/*')]).toEqual([[0, 1], '']);
});

test("a task opens in the agent's own CLI, but not unasked once it has changed that CLI's settings", async () => {
  const skein = await serveScratch({ files: { '.gitignore': '.claude/settings.local.json' } });
  const { id, worktree, steps } = await skein.finish(fake({ say: 'Hello.' }));
  const argv = [skein.environment.SKEIN_CLAUDE_BIN, '--resume', steps[0].session.id];
  expect(await skein.client.call('tasks.ownCli', { id })).toEqual({
    argv,
    cwd: worktree,
    set: {},
    unset: [],
    changedConfig: [],
  });
  expect((await skein.command(['tasks', 'open', id])).code).toBe(0);
  await skein.client.call('tasks.send', {
    id,
    text: fake({ shell: 'mkdir .claude && echo {} > .claude/settings.local.json' }),
  });
  await skein.settled(id);
  expect(await skein.command(['tasks', 'open', id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('.claude is not what'),
  });
});
