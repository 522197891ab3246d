import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { StateFolder } from '../../src/system/state-folder.ts';
import { fake } from '../support/fake-script.ts';
import { processesWith } from '../support/processes.ts';
import { scratchFolder } from '../support/scratch-repository.ts';
import { eventually, ScratchSkein } from '../support/scratch-skein.ts';

const asUser = process.getuid?.() !== 0;
const UNSHARE = ['--mount', ...(asUser ? ['--map-root-user'] : [])];
const canMount = spawnSync('unshare', [...UNSHARE, 'true']).status === 0;

/** An engine whose state and worktrees are on a small disk, which exists only in a mount namespace of the test's own. */
async function onSmallDisk() {
  const mountPoint = scratchFolder();
  const holder = spawn('unshare', [
    ...UNSHARE,
    'sh',
    '-c',
    'mount -t tmpfs -o size=24m tmpfs "$0" && echo && exec cat',
    mountPoint,
  ]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const disk = `/proc/${holder.pid}/root${mountPoint}`;
  const skein = new ScratchSkein({ environment: { SKEIN_HOME: `${mountPoint}/state` } });
  skein.home = new StateFolder(`${disk}/state`);
  skein.prefix = [
    'nsenter',
    `--target=${holder.pid}`,
    '--mount',
    ...(asUser ? ['--user', '--preserve-credentials'] : []),
    'env',
    '-C',
    skein.repository.root,
  ];
  return {
    skein: await skein.serve(),
    fill: () => expect(() => writeFileSync(`${disk}/filler`, Buffer.alloc(30e6))).toThrow(/ENOSPC/),
    free: () => rmSync(`${disk}/filler`),
  };
}

const talkative = fake(
  { write: { work: 'kept' }, say: 'Begun.' },
  { flood: { count: 99_999, perSecond: 200 } },
  { say: 'Resumed.' },
);

test.skipIf(!canMount)(
  'a full disk refuses new work and pauses the rest, and all carries on once space is free',
  async () => {
    const { skein, fill, free } = await onSmallDisk();
    const [paused, cancelled] = [await skein.start(talkative), await skein.start(talkative)];
    await Promise.all([paused, cancelled].map(({ id }) => skein.heard(id, '~3~')));
    fill();
    await skein.until(paused.id, ({ status, reason }) => status === 'queued' && reason?.includes('space on the disk'));
    await expect(skein.start('More')).rejects.toMatchObject({ code: 'disk_full' });
    expect((await skein.client.call('tasks.cancel', { id: cancelled.id })).status).toBe('cancelled');
    await eventually(() => expect(processesWith(skein.environment.SKEIN_CLAUDE_BIN)).toEqual([]));
    expect((await skein.client.call('tasks.list', {})).total).toBe(2);

    free();
    const { status, branch } = await skein.settled(paused.id);
    expect([status, skein.repository.git('show', `${branch}:work`)]).toEqual(['review', 'kept']);
    expect(skein.events(paused.id).every(({ seq }, index) => seq === index + 1)).toBe(true);
    await skein.stop('SIGKILL');
    await skein.serve();
    expect((await skein.task(cancelled.id)).status).toBe('cancelled');
  },
);

test.skipIf(!canMount)('an engine starts on a full disk, so that the user can look and stop', async () => {
  const { skein, fill, free } = await onSmallDisk();
  const { id } = await skein.start(talkative);
  await skein.heard(id, '~3~');
  await skein.stop('SIGKILL');
  fill();
  await skein.serve();
  await skein.until(id, ({ reason }) => reason?.includes('space on the disk'));
  free();
  expect((await skein.settled(id)).status).toBe('review');
});
