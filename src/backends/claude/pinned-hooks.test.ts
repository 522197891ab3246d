import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/folder-with.ts';
import { loadPinnedHooks, PINNED_FOLDER_VARIABLE, pinScript } from './pinned-hooks.ts';

test.each([
  ['ci/a.sh', '/pin ned/ci/a.sh'],
  ['./ci/a.sh', '/pin ned/ci/a.sh'],
  ['"./ci/a.sh"', '/pin ned/ci/a.sh'],
  [`"it's" 'ci/a.sh'`, "it's|/pin ned/ci/a.sh"],
  ['"$CLAUDE_PROJECT_DIR"/ci/a.sh', '/pin ned/ci/a.sh'],
  ['$CLAUDE_PROJECT_DIR/ci/a.sh', '/pin ned/ci/a.sh'],
  ['"${CLAUDE_PROJECT_DIR:-.}/ci/a.sh" "$CLAUDE_PROJECT_DIR"', '/pin ned/ci/a.sh|/checkout'],
  ['"$(pwd)/ci/a.sh"', '/pin ned/ci/a.sh'],
  ['ci/a.sh.log other/ci/a.sh', 'ci/a.sh.log|other/ci/a.sh'],
])('a shell reads %s as %s', (words, expected) => {
  const env = { PATH: process.env.PATH, CLAUDE_PROJECT_DIR: '/checkout', [PINNED_FOLDER_VARIABLE]: '/pin ned' };
  const printed = execFileSync('sh', ['-c', pinScript(`printf '%s|' ${words}`, 'ci/a.sh')], { env, encoding: 'utf8' });
  expect(printed).toBe(`${expected}|`);
});

test.each(['{', '{}', '{"hooks":{"Stop":[{"hooks":[{"type":"prompt"}]}]}}'])('refuses the file %s', async (content) => {
  const folder = folderWith({ 'hooks.json': content });
  await expect(loadPinnedHooks({ folder, files: ['hooks.json'], scripts: [] })).rejects.toThrow('hooks.json');
});
