import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fake } from '../support/fake-script.ts';
import { eventually, serveScratch, type ScratchSkein } from '../support/scratch-skein.ts';

function program(folder: string, name: string, body: string): string {
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(folder, name);
}

async function enabled(skein: ScratchSkein, name: string, event, body: string, timeoutMs?: number) {
  await skein.client.call('hooks.add', { name, event, executable: program(skein.userHome, name, body), timeoutMs });
  await skein.client.call('hooks.update', { name, enabled: true });
}

async function noticesOfATask(skein: ScratchSkein): Promise<string[]> {
  const { id, status } = await skein.finish(fake({ say: 'Done' }));
  expect(status).toBe('done');
  return skein.events(id).flatMap((event) => (event.type === 'notice' ? event.text : []));
}

test('a hook needs both opt-ins, gets no variables, and stops when its program changes', async () => {
  const skein = await serveScratch({ environment: { ANTHROPIC_API_KEY: 'made-up' } });
  const seen = join(skein.userHome, 'seen');
  const executable = program(skein.userHome, 'tell', `cat > ${seen}; echo "$#,$ANTHROPIC_API_KEY,$(ls -A "$HOME")"`);
  expect((await skein.command(['hooks', 'add', 'Tell', 'turn_end', executable])).code).toBe(0);
  const turn = (value: string) => skein.client.call('config.set', { key: 'hooks', value });
  await turn('on');
  expect(await noticesOfATask(skein)).toEqual([]);
  await turn('off');
  await skein.client.call('hooks.update', { name: 'tell', enabled: true });
  expect(await noticesOfATask(skein)).toEqual([]);
  await turn('on');
  expect(await noticesOfATask(skein)).toEqual(['Hook tell: 0,,']);
  const heard = readFileSync(seen, 'utf8');
  const { session } = JSON.parse(heard);
  const { worktree: workspace } = await skein.task(session);
  expect(JSON.parse(heard)).toEqual({
    event: 'turn_end',
    session,
    workspace,
    model: 'claude/default',
    state: 'completed',
  });

  appendFileSync(executable, '\n');
  expect(await noticesOfATask(skein)).toEqual([expect.stringContaining('has changed')]);
  expect(readFileSync(seen, 'utf8')).toBe(heard);
  expect((await skein.command(['hooks', 'list'])).stdout).toMatch(/tell +turn_end +changed/);
  const inState = { name: 'x', event: 'turn_end', executable: program(skein.home.path, 'x', '') } as const;
  await expect(skein.client.call('hooks.add', inState)).rejects.toThrow('outside the state folder');
});

test('hooks run in order, and none can fail a task or keep it from stopping', async () => {
  const skein = await serveScratch({ environment: { SKEIN_HOOKS: 'on' } });
  await enabled(skein, 'a-end', 'session_end', 'echo bye');
  await enabled(skein, 'c-slow', 'turn_start', 'sleep 600', 100);
  await enabled(skein, 'b-fails', 'turn_start', 'echo no >&2; exit 3');
  await enabled(skein, 'd-floods', 'session_start', 'yes');
  writeFileSync(join(skein.home.path, 'hooks/damaged.json'), '{');
  expect(await noticesOfATask(skein)).toEqual([
    expect.stringContaining('damaged.json cannot be used'),
    expect.stringMatching(/^Hook d-floods: .*65536 bytes/),
    'Hook b-fails: It exited with code 3. no',
    'Hook c-slow: It did not end within 100 ms.',
    'Hook a-end: bye',
  ]);

  const started = join(skein.userHome, 'started');
  await enabled(skein, 'a-hangs', 'session_start', `touch ${started}; sleep 600`, 300_000);
  const { id } = await skein.start(fake({ say: 'Never' }));
  await eventually(() => expect(existsSync(started)).toBe(true));
  await skein.client.call('tasks.cancel', { id });
  expect([(await skein.settled(id)).status, skein.turns(id)]).toEqual(['cancelled', []]);
});
