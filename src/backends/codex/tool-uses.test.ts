import { expect, test } from 'vitest';
import { usesOf } from './tool-uses.ts';

const uses = (tool_name: string, command: string) => usesOf({ tool_name, tool_input: { command }, cwd: '/task' }, []);
const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

test('finds every file that a patch touches', () => {
  const body = patch(
    '*** Add File: a',
    '+*** Add File: not',
    '  *** Update File: b\u0085',
    '*** Move to: /c',
    '*** Delete File: ../d\r',
  );
  expect(uses('apply_patch', body)).toMatchObject([
    { name: 'Write', path: '/task/a' },
    { name: 'Edit', path: '/task/b' },
    { name: 'Edit', path: '/c' },
    { name: 'Edit', path: '/task/../d' },
  ]);
});

test.each([
  [`apply_patch <<'E'\n${patch('*** Add File: a')}\nE`, 'edit'],
  [`apply_patch <<E\n${patch('*** Add File: a', '+$(ls)')}\nE`, 'command'],
  [`apply_patch <<'E'\n${patch('*** Add File: a')}\nE\nls`, 'command'],
  [`apply_patch <<'E'\n${patch('*** Add File: a', 'E', 'ls')}\nE`, 'command'],
])('takes the shell text %j for one %s', (command, kind) => {
  expect(uses('Bash', command)).toMatchObject([{ kind }]);
});

test("does not take an MCP server's tool for one of Codex's own", () => {
  expect(uses('mcp__ops__restart_agent', '')).toMatchObject([{ harmless: false }]);
});
