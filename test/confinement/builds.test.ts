import { describe, expect, test } from 'vitest';
import { bubblewrap } from '../support/requires.ts';
import { Checkout } from '../support/scratch-repository.ts';
import { ScratchSkein, serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';
import { serveRegistry } from './npm-registry.ts';
import { noticesOf, outputOf } from './probes.ts';
import { serveAs, USERS } from './users.ts';

const BUILD = workflowFile({ id: 'build', command: 'npm ci && npm run build && npm test' });

describe.skipIf(!bubblewrap)('an ordinary npm install, build and test', () => {
  test.each(USERS)('needs no set-up as %s', async (user) => {
    const registry = await serveRegistry();
    const skein = new ScratchSkein({ files: { ...registry.files, ...BUILD } });
    new Checkout(skein.userHome).write({ '.npmrc': registry.npmrc });
    await serveAs(user, skein);
    const task = await skein.finish('Build', { workflow: 'w' });
    expect(task, outputOf(skein, task.id)).toMatchObject({
      status: 'review',
      unconfined: false,
      changes: { files: 1 },
    });
  });

  test("is offered the user's registry login at its first failure, and passes once that is granted", async () => {
    const registry = await serveRegistry({ token: 'made-up-registry-token' });
    const skein = await serveScratch({ files: { ...registry.files, ...BUILD } });
    new Checkout(skein.userHome).write({ '.npmrc': registry.npmrc });
    const { id, status } = await skein.finish('Build', { workflow: 'w' });
    const [{ remedies }] = noticesOf(skein, id);
    expect([status, remedies[0]]).toEqual(['failed', { kind: 'service', value: 'registries' }]);
    await skein.client.call('tasks.grant', { id, scope: 'task', ...remedies[0] });
    expect(await skein.settled(id)).toMatchObject({ status: 'review', unconfined: false });
  });

  test('runs isolated on dependencies that are fetched once for each lockfile, with no script and no network', async () => {
    const registry = await serveRegistry();
    const command = `npm run build && [ ! -e node_modules/greeting/script-ran ] && ! curl -s http://${registry.address}`;
    const skein = await serveScratch({ files: { ...registry.files, ...workflowFile({ id: 'c', command }) } });
    new Checkout(skein.userHome).write({ '.npmrc': registry.npmrc });
    const build = async () => {
      const task = await skein.finish('Build', { workflow: 'w', sandbox: 'isolated' });
      expect(task, outputOf(skein, task.id)).toMatchObject({ status: 'review', changes: { files: 1 } });
      return registry.downloads();
    };
    expect([await build(), await build()]).toEqual([1, 1]);
    skein.repository.commit({ 'package-lock.json': `${registry.files['package-lock.json']}\n` });
    expect(await build()).toBe(2);
  });
});
