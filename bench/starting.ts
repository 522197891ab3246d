import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fake } from '../test/support/fake-script.ts';
import { compare, timed, type Benchmark, type Trial } from './benchmark.ts';
import { bareServer, freePort } from './processes.ts';
import { Rig } from './rig.ts';

const INSTANT = fake({ say: 'Done' });

export const version: Benchmark = async (runs) => {
  await using rig = new Rig();
  return [
    await compare(
      runs,
      ['--version', () => timed(() => rig.skein('--version'))],
      ['node -e 0', () => timed(() => rig.run(process.execPath, '-e', '0'))],
    ),
  ];
};

export const start: Benchmark = async (runs) => {
  await using rig = new Rig();
  const serve: Trial = () => timed(() => rig.serve()).finally(() => rig.stop());
  const serveBare: Trial = async () => {
    const port = await freePort();
    const began = performance.now();
    await using _server = await bareServer(port);
    return performance.now() - began;
  };
  return [await compare(runs, ['serve to first answer', serve], ['a bare HTTP server', serveBare])];
};

/** `paceMs` lies between tasks, as it would for a person, and is when the engine prepares its spare worktree. */
export function submit(files: number, paceMs: number): Benchmark {
  return async (runs) => {
    await using rig = new Rig(files);
    await rig.serve();
    const toAgentStart: Trial = async (run) => {
      const submittedAt = performance.timeOrigin + performance.now();
      await rig.finish(`Run ${run}. ${INSTANT}`);
      const [turn] = await rig.turns(`Run ${run}.`);
      assert(turn && turn.cwd !== rig.repository && existsSync(join(turn.cwd, '0/0.ts')), 'It had no worktree');
      await sleep(paceMs);
      return turn.startedAt - submittedAt;
    };
    const addWorktree: Trial = (run) =>
      timed(() => rig.run('git', 'worktree', 'add', '-q', '-b', `floor-${run}`, join(rig.folder, `floor-${run}`)));
    const name = `submit to agent start, ${files.toLocaleString('en')} files`;
    return [await compare(runs, [name, toAgentStart], ['git worktree add', addWorktree])];
  };
}

export const run: Benchmark = async (runs) => {
  await using rig = new Rig();
  const warm: Trial = () => timed(() => rig.skein('run', INSTANT));
  const cold: Trial = (number) => rig.stop().then(() => warm(number));
  const alone: [string, Trial] = ['the agent alone', () => timed(() => rig.runAgentAlone(INSTANT))];
  return [await compare(runs, ['run, engine up', warm], alone), await compare(runs, ['run, from cold', cold], alone)];
};
