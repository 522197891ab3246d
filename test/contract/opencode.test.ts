import { expect, test } from 'vitest';
import { opencode } from '../agents/setups/opencode.ts';
import { prompt, rigFor } from './rig.ts';

const patch = (...lines: string[]) => ({
  tool: { name: 'apply_patch', input: { patchText: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') } },
});

test("keeps its server to itself, the user's refusals in force, and no retry waiting for an hour", async () => {
  const rig = await rigFor(opencode);
  const permission = { '*': 'allow', external_directory: 'deny' };
  rig.environment.OPENCODE_CONFIG_CONTENT = JSON.stringify({ server: { hostname: '127.0.0.2' }, permission });
  let output = '';
  const inputSchema = {
    type: 'object',
    properties: { text: { type: 'string' }, tag: { type: 'string' } },
    required: ['text'],
  };
  const { run, host } = rig.open({
    confinement: 'unconfined',
    taskTools: [{ name: 'note', description: 'Notes', inputSchema, call: async () => ({ ok: false, text: 'Full' }) }],
    launch(args, variables) {
      const child = rig.context.launch(args, variables);
      child.stdout.on('data', (chunk) => (output += chunk));
      return child;
    },
  });
  await run(
    { shell: 'env > variables' },
    { write: { path: '../outside', content: '' } },
    { taskTool: { name: 'note' } },
  );

  const url = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)![1];
  expect((await fetch(`${url}/session`)).status).toBe(401);
  expect(rig.worktree.read('variables')).not.toMatch(/OPENCODE_SERVER|npm_config|skein\.js/);
  expect(host.calls().map(({ result }) => result?.ok)).toEqual([true, false, false]);
  expect(rig.lastRequest()).toContain(JSON.stringify(inputSchema));

  expect(await run({ status: 429, headers: { 'retry-after': '3600' } })).toMatchObject({ cause: 'quota' });
  expect(await run({ text: 'Well again.' })).toMatchObject({ outcome: 'completed' });
});

test('answers a message that comes just as it stops, or says that it came too late', async () => {
  const { run, session, host } = (await rigFor(opencode)).open();
  for (const round of [1, 2, 3, 4, 5]) {
    const ended = run({ text: `Last ${round}` });
    await host.until(() => host.blocks().includes(`Last ${round}`));
    const taken = await session.steer(prompt({ text: `Steered ${round}` }));
    expect(await ended).toMatchObject({ outcome: 'completed' });
    expect(host.blocks().at(-1)).toBe(`${taken ? 'Steered' : 'Last'} ${round}`);
  }
});

test('holds patches and bare redirects to the tool policy', async () => {
  const rig = await rigFor(opencode);
  // Only models of this name are given apply_patch.
  rig.environment.OPENCODE_CONFIG_CONTENT = JSON.stringify({ provider: { scripted: { models: { 'gpt-5': {} } } } });
  const { run, host } = rig.open({ model: 'scripted/gpt-5', confinement: 'guarded', bashAllowlist: ['true'] });
  await run(
    patch('*** Add File: inside', '+text'),
    patch('*** Add File: also', '+text', '*** Add File:../outside', '+text'),
    patch('*** Update File: README.md', '*** Move to: ../moved', '@@', '-hello', '+bye'),
    { shell: '> redirected' },
  );
  expect(['inside', 'also', '../outside', '../moved', 'redirected'].filter(rig.has)).toEqual(['inside']);
  expect(host.calls()[0]).toMatchObject({ kind: 'edit', subject: 'inside', detail: '+text\n' });
});

test('calls no model if the plugin did not load, or if it has no such model', async () => {
  const rig = await rigFor(opencode);
  const unguarded = rig.open({
    launch: (args, variables) => rig.context.launch(args, { ...variables, OPENCODE_PURE: '1' }),
  });
  expect(await unguarded.run()).toMatchObject({ message: expect.stringContaining("did not load Skein's plugin") });
  expect(await rig.open({ model: 'first' }).run()).toMatchObject({
    message: expect.stringContaining('provider/model'),
  });
  expect(rig.model.requests).toEqual([]);
});
