import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowsTool, judge, unenforceable, type ToolRules } from './tool-policy.ts';

const OPEN: ToolRules = { cwd: '/task', confinement: 'sandboxed', allowedTools: null, bashAllowlist: [] };

const ruleOn = (rules: Partial<ToolRules>, command: string) =>
  judge({ ...OPEN, ...rules }, { kind: 'command', command }).rule;

test.each<[Partial<ToolRules>, string, string]>([
  [{}, 'a | b', 'allow'],
  [{ bashAllowlist: ['git add'] }, 'git "add" -A', 'allow'],
  [{ bashAllowlist: ['git add'] }, 'git addendum', 'deny'],
  [{ bashAllowlist: ['git add'] }, 'git -C . add', 'deny'],
  [{ bashAllowlist: ['git add'] }, 'git', 'deny'],
  [{ bashAllowlist: [''] }, 'ls', 'deny'],
  [{ bashAllowlist: ['git add'], allowedTools: ['Edit'] }, 'git add', 'deny'],
  [{ bashAllowlist: ['git add'], allowedTools: ['Read', 'Bash'] }, 'cat a', 'deny'],
  [{ allowedTools: ['Bash(git add:*)', 'Bash(npm test *)'] }, 'npm test -- a', 'allow'],
  [{ allowedTools: ['Bash(git add:*)'] }, 'git push', 'deny'],
  [{ allowedTools: ['Bash(git:*)'], bashAllowlist: ['git diff', 'ls'] }, 'git diff main', 'allow'],
  [{ allowedTools: ['Bash(git:*)'], bashAllowlist: ['git diff', 'ls'] }, 'git push', 'deny'],
  [{ allowedTools: ['Bash(git:*)'], bashAllowlist: ['git diff', 'ls'] }, 'ls', 'deny'],
  [{ allowedTools: ['Bash(git diff:*)'], bashAllowlist: ['git'] }, 'git diff', 'allow'],
  [{ allowedTools: ['Bash(git diff:*)'], bashAllowlist: ['git'] }, 'git push', 'deny'],
  [{ allowedTools: [] }, 'ls', 'deny'],
  [{ allowedTools: ['Read'] }, 'cat a', 'allow'],
  [{ allowedTools: ['Read'] }, 'grep a', 'deny'],
  [{ allowedTools: ['Grep'] }, 'rg --pretty a', 'allow'],
  [{ allowedTools: ['Grep'] }, 'rg --pre sh a', 'deny'],
  [{ confinement: 'guarded' }, 'ls', 'ask'],
  [{ confinement: 'guarded', bashAllowlist: ['ls'] }, 'ls', 'ask'],
  [{ confinement: 'guarded', bashAllowlist: ['ls'] }, 'rm a', 'deny'],
])('under %j, %j gets "%s"', (rules, command, rule) => {
  expect(ruleOn(rules, command)).toBe(rule);
});

test('no shell operator gets past an allowlist, whatever surrounds it', async () => {
  const words = fc.array(fc.constantFrom('a', '-b', "'c d'", '"e"', '\\;')).map((list) => list.join(' '));
  const operator = fc.constantFrom(';', '&&', '||', '|', '&', '\n', '>', '>>', '<', '$(a)', '`a`', '"$(a)"', '<(a)');
  await fc.assert(
    fc.property(words, operator, words, (before, middle, after) => {
      expect(ruleOn({ bashAllowlist: ['git add'] }, `git add ${before} ${after}`)).toBe('allow');
      expect(ruleOn({ bashAllowlist: ['git add'] }, `git add ${before}${middle}git add ${after}`)).toBe('deny');
    }),
    { seed: 3 },
  );
});

test.each([
  ['/task/src/a.ts', 'allow'],
  ['/task/..a/.gitignore', 'allow'],
  ['/task-2/a', 'deny'],
  ['/task/.git', 'deny'],
  ['/task/sub/.GIT/hooks/pre-commit', 'deny'],
])('a guarded edit of %s gets "%s"', (path, rule) => {
  expect(judge({ ...OPEN, confinement: 'guarded' }, { kind: 'edit', name: 'Edit', path }).rule).toBe(rule);
});

test('a guarded task asks about a tool that is not known to be harmless', () => {
  const rule = (harmless: boolean) =>
    judge({ ...OPEN, confinement: 'guarded' }, { kind: 'tool', name: 'New', harmless }).rule;
  expect([rule(true), rule(false)]).toEqual(['allow', 'ask']);
});

test("naming an MCP server allows its tools and no other server's", () => {
  const rules = { ...OPEN, allowedTools: ['mcp__db', 'mcp__web__*', 'mcp__fs__read'] };
  const names = ['mcp__db__drop', 'mcp__web__get', 'mcp__fs__read', 'mcp__fs__write', 'mcp__db2__drop'];
  expect(names.filter((name) => allowsTool(rules, name))).toEqual(names.slice(0, 3));
});

test('names a rule that it cannot enforce', () => {
  expect(unenforceable({ ...OPEN, allowedTools: ['Read', 'Bash(git add:*)'] })).toBeNull();
  expect(unenforceable({ ...OPEN, allowedTools: ['Edit(src/**)'] })).toContain('Edit(src/**)');
  expect(unenforceable({ ...OPEN, bashAllowlist: ['cd a && make'] })).toContain('cd a && make');
});
