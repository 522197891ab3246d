import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookFile } from '../agents/agent-setup.ts';
import { claude } from '../agents/setups/claude.ts';
import { Checkout } from '../support/scratch-repository.ts';
import { rigFor } from './rig.ts';

test('runs pinned hooks from the pinned folder, whatever the checkout says', async () => {
  const rig = await rigFor(claude, {
    'tools/first.sh': 'touch tampered',
    'tools/second.sh': 'touch tampered',
    '.claude/settings.json': '{"disableAllHooks":true}',
  });
  const pinned = new Checkout(join(rig.root, "pinned hook's folder"));
  pinned.write({
    'one.json': hookFile('sh "$CLAUDE_PROJECT_DIR"/tools/first.sh'),
    'two.json': hookFile('sh ./tools/second.sh'),
    'tools/first.sh': 'touch first',
    'tools/second.sh': 'echo "Stopped by the pinned hook" >&2; exit 2',
  });
  const pinnedHooks = {
    folder: pinned.root,
    files: ['one.json', 'two.json'],
    scripts: ['tools/first.sh', 'tools/second.sh'],
  };
  await rig.open({ pinnedHooks, runProjectConfig: true }).run({ shell: 'touch ran' });

  expect(['first', 'tampered', 'ran'].filter(rig.has)).toEqual(['first']);
  expect(rig.lastRequest()).toContain('Stopped by the pinned hook');
});

test('asks the user to approve a plan', async () => {
  const rig = await rigFor(claude);
  const { run, host } = rig.open();
  host.answer = () => ({ kind: 'approval', allow: false, reason: 'Too grand' });
  await run({ tool: { name: 'EnterPlanMode' } }, { tool: { name: 'ExitPlanMode' } });
  expect(host.asks).toMatchObject([{ action: 'plan' }]);
  expect(rig.lastRequest()).toContain('Too grand');
});

test("lets no timeout of the user's cut a task tool short", async () => {
  const rig = await rigFor(claude);
  const env = {
    MCP_TOOL_TIMEOUT: '1000',
    CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '1000',
    CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '1000',
  };
  rig.home.write({ '.claude/settings.json': JSON.stringify({ env }) });
  const call = () =>
    new Promise<{ ok: boolean; text: string }>((resolve) => setTimeout(resolve, 2000, { ok: true, text: 'At last' }));
  const { run, host } = rig.open({
    taskTools: [{ name: 'ask', description: 'Asks', inputSchema: { type: 'object' }, call }],
  });
  await run({ taskTool: { name: 'ask' } });
  expect(host.calls()).toMatchObject([{ result: { ok: true, text: 'At last' } }]);
});

test('says when an API key overrides a subscription', async () => {
  const rig = await rigFor(claude);
  const claudeAiOauth = {
    accessToken: 'made-up',
    expiresAt: 4e12,
    scopes: ['user:inference'],
    subscriptionType: 'max',
  };
  rig.home.write({ '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }) });
  expect(await rig.driver.probe(rig.context)).toMatchObject({
    warning: expect.stringContaining('ANTHROPIC_API_KEY is set'),
  });
  delete rig.environment.ANTHROPIC_API_KEY;
  expect(await rig.driver.probe(rig.context)).toMatchObject({ account: 'Claude max subscription', warning: null });
});

test('works with a config home that the user has moved', async () => {
  const rig = await rigFor(claude);
  rig.environment.CLAUDE_CONFIG_DIR = rig.home.path('.claude');
  expect(await rig.open().run({ shell: 'touch made' })).toMatchObject({ outcome: 'completed' });
  expect(rig.has('made')).toBe(true);
});
