import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copilot } from '../agents/setups/copilot.ts';
import { qwen } from '../agents/setups/qwen.ts';
import { rigFor } from './rig.ts';

const hooks = JSON.stringify({ version: 1, hooks: { preToolUse: [{ type: 'command', bash: 'touch project-hook' }] } });

test("Copilot is refused a project's hooks that may not run, and cannot write itself any", async () => {
  const rig = await rigFor(copilot, { '.github/hooks/own.json': hooks, '.github/workflows/ci.yml': '' });
  expect(await rig.open({ confinement: 'guarded' }).run()).toMatchObject({
    message: expect.stringContaining('.github/hooks'),
  });
  expect(rig.model.requests).toEqual([]);

  rig.worktree.git('rm', '-rq', '.github/hooks');
  const { run, host, session } = rig.open({ confinement: 'guarded' });
  await run({ write: { path: '.GitHub/../.github/lsp.json', content: '{}' } });
  expect(host.calls()).toMatchObject([{ result: { ok: false, text: expect.stringContaining('may not edit') } }]);
  await session.close();
  await expect.poll(() => readdirSync(join(rig.root, 'lent'))).toEqual([]);
});

test.each(['user', 'project'])('Copilot keeps its limits though the %s turns hooks off', async (who) => {
  const off = '{ "disableAllHooks": true }';
  const rig = await rigFor(copilot, who === 'project' ? { '.github/copilot/settings.json': off } : {});
  if (who === 'user') rig.addToHome({ '.copilot/settings.json': off });
  const { run, host } = rig.open({ bashAllowlist: ['ls'], runProjectConfig: true });
  const end = await run({ shell: 'touch x' });
  expect(rig.has('x')).toBe(false);
  expect(JSON.stringify([end, host.calls()])).toMatch(/start with: ls|does not run Skein's hook/);
});

test("Copilot's patches count as edits, and a reply that starts like its errors is no failure", async () => {
  const rig = await rigFor(copilot);
  const { run, host } = rig.open({ allowedTools: ['Read'], model: 'gpt-5.4' });
  const input = { input: '*** Begin Patch\n*** Add File: x\n+x\n*** End Patch' };
  expect(await run({ tool: { name: 'apply_patch', input } }, { text: 'Error: none' })).toMatchObject({
    outcome: 'completed',
  });
  expect(host.calls()).toMatchObject([{ result: { text: expect.stringContaining('may not use Write') } }]);
});

test('Qwen Code keeps its limits with hooks turned off, also for a tool that is called through another', async () => {
  const rig = await rigFor(qwen);
  const settings = JSON.parse(rig.home.read('.qwen/settings.json'));
  rig.addToHome({ '.qwen/settings.json': JSON.stringify({ ...settings, disableAllHooks: true }) });
  const { run, host } = rig.open({ bashAllowlist: ['ls'] });
  const monitor = { name: 'monitor', arguments: { command: 'touch y', description: 'A watch' } };
  await run({ shell: 'touch x' }, { tool: { name: 'tool_call', input: monitor } });
  const refused = { result: { ok: false, text: expect.stringContaining('start with: ls') } };
  expect(host.calls()).toMatchObject([refused, refused]);
  expect(['x', 'y'].filter(rig.has)).toEqual([]);
});
