import { expect, test } from 'vitest';
import { isLeaderBridge } from './leader-bridge.ts';

test.each([
  [['skein', 'mcp'], true],
  [['/usr/local/bin/xezar', '--repo', '.', 'mcp'], true],
  [['npx', '-y', '@qodeca/xezar@latest', 'mcp'], true],
  [['node', '/opt/skein/bin/skein.js', 'mcp'], true],
  [['sh', '-c', 'exec npx skein mcp'], true],
  [['npx', 'skeiner', 'mcp'], false],
  [['node', '/home/me/skein/tools/db.js', 'mcp'], false],
  [['npx', '@playwright/mcp'], false],
])('%j is a leader bridge: %s', ([command, ...args], expected) => {
  expect(isLeaderBridge('tools', { command, args })).toBe(expected);
});
