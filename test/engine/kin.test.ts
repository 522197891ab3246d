import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

const write = (files, more) => fake({ write: files, ...more });
const checked = (command) => ({ files: workflowFile({ id: 'work', prompt: '{{task}}' }, { id: 'test', command }) });

test("a dependant waits without a slot, over a restart too, then starts on its parent's result with a diff of its own", async () => {
  const skein = await serveScratch();
  const parent = await skein.start(fake({ write: { one: '1' }, ask: 'Go on?' }));
  const child = await skein.start(fake({ shell: 'cp one two' }), { after: parent.id });
  expect(child).toMatchObject({ status: 'waiting', reason: `Waiting for task ${parent.id} to finish` });
  await skein.until(parent.id, 'waiting');
  await skein.stop('SIGKILL');
  await skein.serve();
  await skein.client.call('tasks.send', { id: parent.id, text: 'Yes' });
  expect(await skein.settled(child.id)).toMatchObject({
    status: 'review',
    changes: { files: 1 },
    base: { ref: 'main' },
  });
  expect(skein.repository.git('show', `${child.branch}:two`)).toBe('1');
  expect((await skein.command(['tasks', 'chain', child.id])).stdout).toMatch(
    new RegExp(`^${parent.id}.*\\n└ ${child.id}`),
  );
});

test('a failed parent holds its dependants, also one that is cancelled and continued, until it is mended or they are freed', async () => {
  const skein = await serveScratch();
  const parent = await skein.finish(fake({ write: { one: '1' }, say: 'Begun.', apiError: 'Broken' }));
  const [held, freed] = [await skein.start('x', { after: parent.id }), await skein.start('y', { after: parent.id })];
  await skein.client.call('tasks.cancel', { id: held.id });
  await skein.client.call('tasks.send', { id: held.id, text: 'Hurry' });
  await skein.until(held.id, ({ reason }) => reason?.startsWith(`Held: task ${parent.id} failed`));
  expect((await skein.command(['tasks', 'wait', held.id])).code).toBe(3);

  await skein.client.call('tasks.after', { id: freed.id });
  expect((await skein.settled(freed.id)).base).toEqual(parent.base);
  expect(skein.turns(held.id)).toEqual([]);
  await skein.client.call('tasks.continue', { id: parent.id });
  expect((await skein.settled(held.id)).base.commit).toBe(skein.repository.git('rev-parse', parent.branch));
});

test('a cycle is refused', async () => {
  const skein = await serveScratch({ environment: { SKEIN_MAX_PARALLEL: '1' } });
  await skein.start(fake({ waitFor: 'never' }));
  const first = await skein.start('a');
  const second = await skein.start('b', { after: first.id });
  for (const parent of [second.id, first.id]) {
    await expect(skein.client.call('tasks.after', { id: first.id, parent })).rejects.toThrow(/cycle/);
  }
});

test('when a parent changes, the whole chain is restacked and checked again', async () => {
  const skein = await serveScratch(checked('cat one > /dev/null'));
  const parent = await skein.finish(write({ one: '1' }));
  const child = await skein.finish(write({ two: '2' }), { after: parent.id, workflow: 'w' });
  const grandchild = await skein.finish(write({ three: '3' }), { after: child.id });
  await skein.client.call('tasks.send', { id: parent.id, text: write({ one: 'changed' }) });
  await skein.until(
    grandchild.id,
    ({ base, after }) => base.commit !== grandchild.base.commit && after.at === base.commit,
  );
  expect(skein.repository.git('show', `${grandchild.branch}:one`)).toBe('changed');
  expect(await skein.settled(child.id)).toMatchObject({
    status: 'review',
    changes: { files: 1 },
    steps: [{ runs: 1 }, { runs: 2 }],
  });
});

test('once the parent has landed, one dependant moves onto the base, another starts there, and both land', async () => {
  const skein = await serveScratch({ environment: { SKEIN_CHECK: 'true' } });
  const parent = await skein.finish(write({ one: '1' }));
  const stacked = await skein.finish(write({ two: '2' }), { after: parent.id });
  const patient = await skein.start(fake({ shell: 'cp one three' }), { after: parent.id, afterLanding: true });
  expect(patient.reason).toBe(`Waiting for task ${parent.id} to land`);
  expect((await skein.command(['land', parent.id, '--yes'])).code).toBe(0);
  const main = skein.repository.git('rev-parse', 'main');
  await skein.settled(patient.id);
  for (const { id } of [stacked, patient])
    await skein.until(id, ({ base, after }) => base.commit === main && after.at === main);
  expect((await skein.command(['land', stacked.id, patient.id, '--yes'])).code).toBe(0);
  expect(skein.repository.git('ls-files')).toBe('README.md\none\nthree\ntwo');
});

test('variants get the same checks and are ranked by evidence; picking one trashes the rest', async () => {
  const skein = await serveScratch(checked('! grep -q bad work'));
  // Which variant it is shows only in the model that the agent was given.
  const prompt = fake({
    shell: `case "$(tr '\\0' ' ' < /proc/$PPID/cmdline)" in *opus*) seq 9;; *haiku*) echo bad;; *) echo small;; esac > work`,
  });
  const ran = await skein.command([
    'run',
    prompt,
    '--workflow',
    'w',
    '--variants',
    '3',
    '--model',
    'haiku,opus,sonnet',
    '--json',
  ]);
  const { items } = JSON.parse(ran.stdout);
  expect([ran.code, ...items.map(({ task, lead }) => [task.variant.label, task.steps[0].model, lead])]).toEqual([
    0,
    ['C', 'sonnet', 'smaller change'],
    ['B', 'opus', 'finished with changes'],
    ['A', 'haiku', null],
  ]);
  expect(JSON.parse((await skein.command(['conflicts', '--json'])).stdout).items).toEqual([]);
  const [best, second, worst] = items.map(({ task }) => task.id);
  expect((await skein.command(['variants', 'diff', worst, best])).stdout).toContain('-bad\n+small\n');
  expect((await skein.client.call('variants.pick', { id: best })).trashed).toEqual([worst, second]);
  expect((await skein.client.call('tasks.restore', { id: second })).changes.additions).toBe(9);
});

test('variants on one route are told to differ, a repeated request makes no more, and one that cannot be is refused whole', async () => {
  const skein = await serveScratch();
  await expect(skein.start('x', { variants: 2, backend: 'claude,nope' })).rejects.toThrow(/nope/);
  await expect(skein.start('x', { variants: 2, worktree: false })).rejects.toThrow(/worktree/);
  await Promise.all([1, 2].map(() => skein.start('Do it', { variants: 3, idempotencyKey: 'once' })));
  const { items } = await skein.client.call('tasks.list', {});
  await Promise.all(items.map(({ id }) => skein.settled(id)));
  expect([items.length, new Set(skein.turns().map(({ prompt }) => prompt)).size]).toEqual([3, 3]);
});
