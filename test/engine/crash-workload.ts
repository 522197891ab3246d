import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { watch } from '../../src/client/watch.ts';
import { isSettled } from '../../src/domain/task-status.ts';
import { fake } from '../support/fake-script.ts';
import { processesWith } from '../support/processes.ts';
import { eventually, ScratchSkein } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

const KINDS = ['plain', 'checked', 'asking', 'unconfined', 'in-place', 'follow-up', 'cancel', 'delete', 'restore'];
const life = fc.record({
  requests: fc.array(fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(), afterMs: fc.nat(300) }), {
    maxLength: 4,
  }),
  killAfterMs: fc.integer({ min: 0, max: 1200 }),
});

/** Kills one state folder's engine `kills` times under a mixed load, and then checks that nothing was lost. */
export async function survivesKills(seed, kills) {
  const skein = new ScratchSkein({
    files: workflowFile({ id: 'a', prompt: '{{task}}' }, { id: 'b', command: 'sleep 0.1; ls > /dev/null' }),
    environment: { SKEIN_WORKTREE_RETENTION: '2' },
  });
  const word = `${skein.userHome}/grandchild`;
  /** By task id: the files that its acknowledged prompts write, and the events that a client has been sent. */
  const ledger = new Map();
  const stopped = new Set();
  const streams = new AbortController();
  let serial = 0;

  const work = (file, more = {}) =>
    fake({ write: { [file]: file }, grandchildren: word }, { flood: { count: 30, perSecond: 200 } }, more);

  async function request({ kind, pick }) {
    const id = [...ledger.keys()][pick % ledger.size];
    const file = `file-${serial++}`;
    if (kind === 'follow-up' && id) {
      await skein.client.call('tasks.send', { id, text: work(file) });
      return ledger.get(id).messages.push(file);
    }
    if (['cancel', 'delete', 'restore'].includes(kind) && id)
      return stopped.add(id) && skein.client.call(`tasks.${kind}`, { id });
    const task = await skein.start(work(file, kind === 'asking' ? { ask: 'Which?' } : {}), {
      ...(kind === 'checked' && { workflow: 'w' }),
      ...(kind === 'unconfined' && { sandbox: 'none' }),
      ...(kind === 'in-place' && { worktree: false }),
    });
    const delivered = [];
    ledger.set(task.id, { file, messages: [], delivered });
    void watch(skein.client, {
      follow: { [task.id]: 0 },
      signal: streams.signal,
      onEvent: (_id, event) => delivered.push(event),
    });
  }

  for (const { requests, killAfterMs } of await fc.sample(life, { seed, numRuns: kills })) {
    await skein.serve();
    const sent = requests.map(async (wanted) => {
      await sleep(wanted.afterMs);
      // Unanswered, or refused because the task is in the trash: either way, nothing was promised.
      await request(wanted).catch((error) => expect(error.message).toMatch(/did not answer|has stopped|in the trash/));
    });
    await sleep(killAfterMs);
    await skein.stop('SIGKILL');
    await Promise.all(sent);
    await eventually(() => expect(processesWith(skein.userHome)).toEqual([]));
  }

  await skein.serve();
  expect((await skein.client.call('recover.list', {})).items.filter(({ kind }) => kind !== 'set-aside')).toEqual([]);
  await eventually(async () => {
    const { items } = await skein.client.call('tasks.list', { status: ['queued', 'running', 'waiting'], limit: 500 });
    for (const { id, hold, status } of items.filter((task) => task.status === 'waiting')) {
      await (hold
        ? skein.client.call('tasks.continue', { id })
        : skein.client.call('tasks.send', { id, text: status }));
    }
    expect(items).toEqual([]);
  }, 120_000);
  streams.abort();

  for (const [id, { file, messages, delivered }] of ledger) {
    const task = await skein.client.call('tasks.restore', { id });
    const stored = skein.events(id);
    expect([isSettled(task.status), task.error]).toEqual([true, null]);
    expect(stored.map(({ seq }) => seq)).toEqual(stored.map((_event, index) => index + 1));
    expect(stored.slice(0, delivered.length)).toEqual(delivered);
    const written = skein.written(id);
    expect(written.map((name) => readFileSync(join(task.worktree ?? task.folder, name), 'utf8'))).toEqual(written);
    if (stopped.has(id)) continue;
    expect([task.status, written.length > 0]).toEqual([task.branch ? 'review' : 'done', true]);
    const heard = [
      ...skein.turns(id).map(({ prompt }) => prompt),
      ...stored.flatMap(({ answer }) => answer?.answers ?? []),
    ].join();
    expect([file, ...messages].filter((name) => !heard.includes(`"${name}"`))).toEqual([]);
  }
  expect(skein.repository.git('rev-list', '--count', 'main')).toBe('1');
  expect(processesWith(word)).toEqual([]);
  return ledger.size;
}
