import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { Checkout } from '../support/scratch-repository.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { confirm, tested, writing } from './scene.ts';

test('a dependant lands after its parent, and never without it', async () => {
  const skein = await serveScratch();
  const parent = await writing(skein, 'Parent', { one: '1' });
  const child = await writing(skein, 'Child', { two: '2' }, { after: parent.id });
  const idle = await writing(skein, 'Idle', {}, { after: child.id });
  const last = await writing(skein, 'Last', { three: '3' }, { after: idle.id });
  const { entries } = await tested(skein, [last, child, parent]);
  expect(entries.map(({ title, verdict }) => `${title} ${verdict}`)).toEqual([
    'Parent ready',
    'Child ready',
    'Last ready',
  ]);

  const orphaned = { task: child.id, verdict: 'refused', problem: `builds on ${parent.id}, which has to land first` };
  expect(await tested(skein, [child])).toMatchObject({ state: 'blocked', entries: [orphaned] });
  expect(await tested(skein, [parent, child], { check: 'test ! -f one' })).toMatchObject({
    state: 'blocked',
    entries: [orphaned, { task: parent.id, verdict: 'failed' }],
  });
  await skein.client.call('tasks.after', { id: child.id });
  expect((await tested(skein, [child])).state).toBe('ready');
});

test("a dependant's repair survives the landing of its parent among others", async () => {
  const skein = await serveScratch({ files: { banner: 'old\n' } });
  const parent = await writing(skein, 'Parent', { one: '1' });
  const other = await writing(skein, 'Other', { banner: 'other\n' });
  const child = await writing(skein, 'Child', { banner: 'child\n' }, { after: parent.id });
  const landing = await tested(skein, [parent, other, child], { keepOrder: true });
  const note = fake({ write: { banner: 'both\n' } });
  await skein.client.call('landings.sendBack', { landing: landing.id, id: child.id, note });
  await skein.until(child.id, 'review');

  await skein.client.call('landings.confirm', { landing: landing.id, commit: landing.commit!, partial: true });
  const { base } = await skein.until(child.id, ({ after }) => after?.at === landing.entries[0]?.commit);
  expect([base?.commit, new Checkout(child.worktree!).read('banner')]).toEqual([landing.commit, 'both\n']);
  await confirm(skein, await tested(skein, [child]));
  expect(skein.repository.read('banner')).toBe('both\n');
});

test('"all" leaves out a variant whose rival has landed', async () => {
  const skein = await serveScratch();
  await skein.start(fake({ shell: 'echo made > $SKEIN_TASK_ID' }), { variants: 2 });
  const { items } = await skein.client.call('tasks.list', {});
  const [winner, loser] = await Promise.all(items.map(({ id }) => skein.settled(id)));
  await confirm(skein, await tested(skein, [winner!]));
  expect(await skein.command(['land', '--all', '--yes'])).toMatchObject({
    stderr: expect.stringContaining('Pick among the variants'),
  });
  expect((await skein.task(loser!.id)).landed).toBeNull();
});
