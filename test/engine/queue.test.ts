import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { Checkout, scratchFolder } from '../support/scratch-repository.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

const ONE_SLOT = { environment: { SKEIN_MAX_PARALLEL: '1' } };
const blocked = fake({ say: 'Begun.', waitFor: 'go' });

test('queued tasks say what they wait for, and start by priority and then by arrival', async () => {
  const skein = await serveScratch(ONE_SLOT);
  const ids = [];
  for (const priority of [0, 0, 5, 0]) ids.push((await skein.start(blocked, { priority })).id);
  expect(await skein.task(ids[1])).toMatchObject({ status: 'queued', reason: expect.stringContaining('free slot') });
  skein.release('go');
  await Promise.all(ids.map((id) => skein.settled(id)));
  expect(skein.turns().map(({ task }) => task)).toEqual([ids[0], ids[2], ids[1], ids[3]]);
});

test('a waiting task frees its slot, and needs one again before it gets its answer', async () => {
  const skein = await serveScratch(ONE_SLOT);
  const asker = await skein.start(fake({ ask: 'Which?' }));
  const other = await skein.start(blocked);
  await skein.heard(other.id, 'Begun.');
  const [{ id: request }] = (await skein.task(asker.id)).requests;
  const answered = await skein.client.call('tasks.answer', {
    id: asker.id,
    request,
    answer: { kind: 'question', answers: ['B'] },
  });
  expect(answered.status).toBe('queued');
  skein.release('go');
  await skein.settled(asker.id);
  expect(skein.said(asker.id)).toBe('Answered: {"Which?":"B"}\n');
});

test("a project's own limit holds up no other project", async () => {
  const skein = await serveScratch({ files: { '.skein/config.json': '{"projectMaxParallel": 1}' } });
  const [, second] = [await skein.start(blocked), await skein.start(blocked)];
  const elsewhere = await skein.finish('Hello', { project: scratchFolder(), environment: skein.environment });
  expect(elsewhere.status).toBe('done');
  expect((await skein.task(second.id)).reason).toContain('projectMaxParallel');
});

test('tasks run in place take turns, end done, and commit nothing', async () => {
  const skein = await serveScratch();
  const first = await skein.start(fake({ write: { one: '1' }, waitFor: 'go' }), { worktree: false });
  const second = await skein.start(fake({ write: { two: '2' } }), { worktree: false });
  expect(second.reason).toContain(first.id);
  skein.release('go');
  expect(await skein.settled(second.id)).toMatchObject({
    status: 'done',
    branch: null,
    worktree: null,
    changes: { files: 1 },
  });
  expect(skein.repository.git('status', '--porcelain')).toBe('?? one\n?? two');
  expect((await skein.client.call('tasks.diff', { id: first.id })).files).toMatchObject([{ path: 'one' }]);
});

test("a commit in the user's checkout is an approval, and holds only the task's own changes", async () => {
  const skein = await serveScratch();
  skein.repository.write({ mine: 'not for the commit' });
  const { id } = await skein.start(
    fake({ write: { theirs: '' }, taskTool: { name: 'commit', input: { message: 'Add theirs' } } }),
    { worktree: false },
  );
  const [{ id: request, ask }] = (await skein.until(id, 'waiting')).requests;
  expect(ask).toMatchObject({ action: 'commit', detail: 'added theirs' });
  await skein.client.call('tasks.answer', { id, request, answer: { kind: 'approval', allow: true } });
  await skein.settled(id);
  expect(skein.repository.git('show', '--format=%s', '--name-only')).toBe('Add theirs\n\ntheirs');
  expect(skein.repository.git('status', '--porcelain')).toBe('?? mine');
});

test('a folder without git runs in place', async () => {
  const skein = await serveScratch({ repository: new Checkout(scratchFolder()) });
  expect((await skein.finish(fake({ write: { made: 'yes' } }))).status).toBe('done');
  expect(skein.repository.read('made')).toBe('yes');
});

test('heavy checks take turns over the whole machine', async () => {
  const command = 'mkdir "$XDG_CACHE_HOME.busy" && sleep 0.5 && rmdir "$XDG_CACHE_HOME.busy"';
  const skein = await serveScratch({ files: workflowFile({ id: 'heavy', command, heavy: true }) });
  const tasks = await Promise.all([1, 2, 3].map(() => skein.finish('Check', { workflow: 'w' })));
  expect(tasks.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
});

test('a moved repository keeps its tasks, and they can go on', async () => {
  const skein = await serveScratch();
  const { id, project, worktree } = await skein.finish(fake({ write: { one: '1' } }));
  const moved = new Checkout(`${skein.repository.root}-moved`);
  renameSync(skein.repository.root, moved.root);
  expect((await skein.client.call('projects.open', { path: moved.root })).id).toBe(project);
  await skein.client.call('tasks.send', {
    id,
    text: fake({ shell: 'echo 2 > two && git add two && git commit -m Two' }),
  });
  const { status, branch, error } = await skein.settled(id);
  expect([status, error, existsSync(join(worktree, 'one'))]).toEqual(['review', null, true]);
  expect(moved.git('log', '-1', '--format=%s', branch)).toBe('Two');
  expect(readFileSync(join(worktree, '.git'), 'utf8')).toContain(moved.root);
});
