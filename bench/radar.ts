import assert from 'node:assert/strict';
import { fake } from '../test/support/fake-script.ts';
import { compare, timed, type Benchmark } from './benchmark.ts';
import { until } from './processes.ts';
import { Rig } from './rig.ts';

const FILES = 20_000;
const TASKS = 30;
const OVERLAPPING = 5;
const PAIRS = (OVERLAPPING * (OVERLAPPING - 1)) / 2;

export const radar: Benchmark = async (runs) => {
  await using rig = new Rig(FILES);
  await rig.serve();
  const edit = (task: number, text: string): string =>
    fake({ write: { [task < OVERLAPPING ? '0/0.ts' : `${task}/${task * 100}.ts`]: `${text}\n` } });
  const inReview = (id: string) =>
    until('the turn', async () => (await rig.client.call('tasks.get', { id })).status === 'review');
  const tasks = [];
  for (let task = 0; task < TASKS; task++) {
    tasks.push(await rig.start(edit(task, `task ${task}`)));
    await rig.follow(tasks[task]!.id, 'review');
  }
  const [{ id, branch, worktree } = assert.fail(), ...others] = tasks;
  const ask = async (look: 'all' | 'none'): Promise<void> =>
    assert.equal((await rig.client.call('conflicts.list', { look })).total, PAIRS);
  await ask('none');

  async function afterTurn(run: number): Promise<number> {
    await rig.client.call('tasks.send', { id, text: edit(0, `turn ${run}`) });
    await inReview(id);
    return timed(() => ask('none'));
  }
  async function mergeEach(): Promise<void> {
    for (const other of others.slice(0, OVERLAPPING - 1)) {
      await assert.rejects(rig.run('git', 'merge-tree', '--write-tree', `${branch}`, `${other.branch}`), { code: 1 });
    }
  }
  async function statusOfEach(): Promise<void> {
    for (const folder of [worktree, ...others.map((other) => other.worktree)]) {
      await rig.run('git', '-C', `${folder}`, 'status', '--porcelain');
    }
  }
  return [
    await compare(
      runs,
      [`radar after a turn: ${TASKS} tasks, ${OVERLAPPING} overlapping, 20,000 files`, afterTurn],
      ['git merge-tree for each pair that changed', () => timed(mergeEach)],
    ),
    await compare(
      runs,
      ['radar with every worktree read again', () => timed(() => ask('all'))],
      ['git status in each worktree', () => timed(statusOfEach)],
    ),
  ];
};
