import { expect, test } from 'vitest';
import { RecordingHost } from '../../test/contract/recording-host.ts';
import { folderWith } from '../../test/support/folder-with.ts';
import { guard } from './guard.ts';

const GUARDED = { confinement: 'guarded', allowedTools: null, bashAllowlist: [] } as const;
const { signal } = new AbortController();

test.each([
  ['new/folder/file', true],
  ['in/file', true],
  ['out/file', false],
  ['out/../file', false],
  ['in/../../file', false],
  ['git/config', false],
  ['loop', false],
  ['~/file', false],
  ['.git ', false],
  ['', false],
])('an edit of %j in a folder reached by a link is allowed: %s', async (path, allowed) => {
  const root = folderWith({
    'task/a/b/file': '',
    'task/.git/config': '',
    'outside/file': '',
    'task/in': { link: 'a/b' },
    'task/out': { link: '../outside' },
    'task/git': { link: '.git' },
    'task/loop': { link: 'loop' },
    alias: { link: 'task' },
  });
  const options = { ...GUARDED, cwd: `${root}/alias`, host: new RecordingHost() };
  expect((await guard(options, [{ kind: 'edit', name: 'Write', path }], signal)) === null).toBe(allowed);
});

test('refuses when asking the user fails', async () => {
  const host = new RecordingHost();
  host.answer = () => {
    throw new Error('The disk is full');
  };
  const refusal = await guard({ ...GUARDED, cwd: folderWith(), host }, [{ kind: 'command', command: 'ls' }], signal);
  expect(refusal).toContain('The disk is full');
});
