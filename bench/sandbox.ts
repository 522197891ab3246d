import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BACKENDS } from '../src/backends/registry.ts';
import type { SandboxProfile } from '../src/domain/sandbox.ts';
import { fake } from '../test/support/fake-script.ts';
import { compare, type Benchmark, type Figure, type Trial } from './benchmark.ts';
import { Rig } from './rig.ts';

/** Long enough for the engine to prepare its spare worktree. */
const PACE_MS = 300;
const CREDENTIAL_STORES = ['.ssh', '.aws', '.gnupg', '.docker', '.config/gh'];
const HOME_ENTRIES = 50;

/** The sandbox's cost is the figure less its floor. Each folder to hide adds to it, so the home is a full one. */
export const sandbox: Benchmark = async (runs) => {
  await using rig = new Rig();
  const environment = { HOME: join(rig.folder, 'home') };
  const homes = BACKENDS.flatMap(({ cli }) =>
    cli ? [cli.configHome(environment), ...(cli.statePaths?.(environment) ?? [])] : [],
  );
  const stores = CREDENTIAL_STORES.map((name) => join(environment.HOME, name));
  for (const folder of [...homes, ...stores]) mkdirSync(folder, { recursive: true });
  await rig.serve();

  let launches = 0;
  const under =
    (profile: SandboxProfile): Trial =>
    async () => {
      const mark = `Launch ${++launches}.`;
      const wanted = { prompt: `${mark} ${fake({ say: 'Done' })}`, project: rig.repository, backend: 'claude' };
      const submittedAt = performance.timeOrigin + performance.now();
      const { id } = await rig.client.call('tasks.create', { ...wanted, sandbox: profile });
      await rig.follow(id);
      const [[turn], { unconfined }] = await Promise.all([rig.turns(mark), rig.client.call('tasks.get', { id })]);
      assert(turn && unconfined === (profile === 'none'), 'It was not confined as asked');
      await sleep(PACE_MS);
      return turn.startedAt - submittedAt;
    };
  const measure = (profile: SandboxProfile, name: string = profile): Promise<Figure> =>
    compare(runs, [`submit to agent start, ${name}`, under(profile)], ['the same with no sandbox', under('none')]);
  const figures = [await measure('workspace'), await measure('offline')];
  for (let entry = 0; entry < HOME_ENTRIES; entry++) mkdirSync(join(environment.HOME, `folder-${entry}`));
  writeFileSync(join(environment.HOME, '.netrc'), '');
  return [...figures, await measure('workspace', `workspace, a hidden file among ${HOME_ENTRIES} others`)];
};
