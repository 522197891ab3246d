import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { bubblewrap } from '../support/requires.ts';
import { Checkout } from '../support/scratch-repository.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';
import { get, getByProxy, noticesOf, outputOf, serveLocally, succeeding } from './probes.ts';

describe.skipIf(!bubblewrap)('a denial', () => {
  test('names the folder, and the command that the log suggests opens it for that task alone', async () => {
    const command = 'mkdir -p ~/.tool/cache && touch ~/.tool/cache/a';
    const skein = await serveScratch({ files: workflowFile({ id: 'c', command }) });
    const { id } = await skein.finish('Build', { workflow: 'w' });
    const { stdout } = await skein.command(['tasks', 'log', id]);
    expect(stdout).toContain(`The sandbox stopped a write to ${skein.userHome}/.tool.`);
    const [, suggested] = /skein (sandbox allow .* write .*)/.exec(stdout);
    expect((await skein.command(suggested.split(' '))).code).toBe(0);
    expect(await skein.settled(id)).toMatchObject({ status: 'done', unconfined: false });
    expect((await skein.finish('Build', { workflow: 'w' })).status).toBe('failed');
  });

  test('offers no path that runs later, and a check may leave the sandbox for the project until that is revoked', async () => {
    const command = 'echo x >> ~/.bashrc';
    const skein = await serveScratch({ files: workflowFile({ id: 'c', command }) });
    const { id } = await skein.finish('Build', { workflow: 'w' });
    const grant = { kind: 'command', value: command } as const;
    expect(noticesOf(skein, id)[0].remedies).toEqual([grant]);
    await skein.client.call('tasks.grant', { id, scope: 'project', ...grant });
    expect(await skein.settled(id)).toMatchObject({ status: 'done', unconfined: true });
    const again = async (more = {}) => (await skein.finish('Build', { workflow: 'w', ...more })).status;
    expect([await again(), await again({ sandbox: 'readonly' })]).toEqual(['done', 'failed']);
    expect(JSON.parse((await skein.command(['sandbox', 'grants', '--json'])).stdout).items).toEqual([
      { ...grant, scope: 'project' },
    ]);
    await skein.command(['sandbox', 'revoke', 'command', command]);
    expect(await again()).toBe('failed');
  });

  test('of a running agent is lifted by resuming its session in a new sandbox', async () => {
    const skein = await serveScratch();
    new Checkout(skein.userHome).write({ '.aws/config': 'made-up profile' });
    const shell = 'cat ~/.aws/config';
    const { id } = await skein.start(fake({ shell }, { say: 'Stuck.', waitFor: 'never' }, { shell }));
    await skein.heard(id, 'Stuck.');
    const [grant] = noticesOf(skein, id)[0].remedies;
    expect(grant).toEqual({ kind: 'read', value: join(skein.userHome, '.aws') });
    await skein.client.call('tasks.grant', { id, scope: 'task', ...grant });
    expect((await skein.settled(id)).status).toBe('done');
    expect(outputOf(skein, id)).toContain('made-up profile');
    expect(skein.turns(id)[1]).toMatchObject({ resumed: true, prompt: expect.stringContaining('now lets you read') });
  });

  test('of a host names it, and sandboxHosts opens it for offline but not for readonly', async () => {
    const [listed, other] = [await serveLocally(), await serveLocally()];
    const skein = await serveScratch({ environment: { SKEIN_SANDBOX_HOSTS: listed.address } });
    const allowed = [get(listed.url), getByProxy(listed.url), getByProxy(listed.url, '--proxytunnel')];
    const denied = [get(other.url), getByProxy(other.url), getByProxy(other.url, '--proxytunnel')];
    expect(await succeeding(skein, [...allowed, ...denied], { sandbox: 'offline' })).toEqual(allowed);
    expect(await succeeding(skein, allowed, { sandbox: 'readonly' })).toEqual([]);

    skein.repository.write(workflowFile({ id: 'c', command: getByProxy(other.url) }));
    const { id } = await skein.finish('Fetch', { workflow: 'w', sandbox: 'readonly' });
    const grant = { kind: 'host', value: other.address } as const;
    expect(noticesOf(skein, id)).toMatchObject([
      { text: `The sandbox stopped a connection to ${other.address}.`, remedies: [grant] },
    ]);
    await skein.client.call('tasks.grant', { id, scope: 'task', ...grant });
    expect((await skein.settled(id)).status).toBe('done');
  });

  test('an agent runs a command outside only when the user allows it, and never past its allowlist', async () => {
    const skein = await serveScratch({ files: workflowFile({ id: 'a', prompt: '{{task}}', bashAllowlist: ['ls'] }) });
    const mark = join(skein.userHome, 'made');
    const prompt = fake({
      taskTool: { name: 'run_outside', input: { command: `touch ${mark}`, reason: 'It needs to' } },
    });
    const headless = await skein.finish(prompt);
    const listed = await skein.finish(prompt, { workflow: 'w', attended: true });
    expect(noticesOf(skein, headless.id)[0].remedies).toEqual([{ kind: 'command', value: `touch ${mark}` }]);
    expect([skein.said(listed.id), existsSync(mark)]).toEqual([expect.stringContaining('may not run'), false]);

    const { id } = await skein.start(prompt, { attended: true });
    const [request] = (await skein.until(id, 'waiting')).requests;
    await skein.client.call('tasks.answer', { id, request: request.id, answer: { kind: 'approval', allow: true } });
    expect([(await skein.settled(id)).unconfined, existsSync(mark)]).toEqual([true, true]);
  });

  test('a grant that makes no sense, or would show our state, is refused', async () => {
    const skein = await serveScratch();
    const wrong = [
      ['service', 'githb'],
      ['host', 'a b'],
      ['host', '*'],
      ['write', '/'],
      ['read', skein.home.token],
    ] as const;
    for (const [kind, value] of wrong)
      await expect(skein.client.call('sandbox.grant', { kind, value }), value).rejects.toThrow();
    expect((await skein.client.call('sandbox.grants', {})).items).toEqual([]);
  });
});
