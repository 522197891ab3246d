import { expect, test } from 'vitest';
import { DEMO_BACKEND_ID, findBackend } from './registry.ts';

test('lists the known backends when asked for another', () => {
  expect(findBackend(DEMO_BACKEND_ID).cli).toBeNull();
  expect(() => findBackend('clod')).toThrow(/"clod".*claude, codex, .*, demo/);
});

test.each([
  ['AWS_SECRET_ACCESS_KEY', {}, false],
  ['AWS_SECRET_ACCESS_KEY', { CLAUDE_CODE_USE_BEDROCK: '0' }, false],
  ['AWS_SECRET_ACCESS_KEY', { CLAUDE_CODE_USE_BEDROCK: '1' }, true],
  ['GOOGLE_APPLICATION_CREDENTIALS', { CLAUDE_CODE_USE_BEDROCK: '1' }, false],
  ['GOOGLE_APPLICATION_CREDENTIALS', { CLAUDE_CODE_USE_VERTEX: 'true' }, true],
  ['CLAUDE_CODE_OAUTH_TOKEN', {}, true],
  ['OPENAI_API_KEY', {}, false],
])('Claude Code gets %s under %j: %s', (name, environment, owned) => {
  expect(findBackend('claude').ownsVariable(name, environment)).toBe(owned);
});
