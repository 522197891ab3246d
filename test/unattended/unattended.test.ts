import { expect, test } from 'vitest';
import { withModel } from '../generate/rig.ts';
import { script } from '../model/script.ts';
import { fake } from '../support/fake-script.ts';
import { serveScratch } from '../support/scratch-skein.ts';

const GO_ON = 'in smaller pieces.';

test('an autonomous task decides a bounded number of its questions, and no approval or budget', async () => {
  const skein = await serveScratch({ environment: { XEZ_AUTONOMOUS_DEFAULT: '1', SKEIN_AUTONOMOUS_ANSWERS: '2' } });
  const closing = { say: 'XEZ:ASK {"questions":[{"question":"Two?"}]}', endTurn: true } as const;
  const asking = await skein.start(fake({ ask: 'One?' }, closing, { ask: 'Three?' }));
  const approving = await skein.start(
    fake({ taskTool: { name: 'run_outside', input: { command: 'true', reason: 'r' } } }),
    {
      attended: true,
    },
  );
  const spending = await skein.start(fake(closing, { say: 'More' }, { say: 'And more' }), { budget: '1 tokens' });
  const plain = await skein.start(fake({ ask: 'One?' }), { autonomous: false });
  const open = async (id: string) => (await skein.until(id, 'waiting')).requests.find(({ answer }) => !answer)?.ask;

  expect(await open(asking.id)).toMatchObject({ questions: [{ question: 'Three?' }] });
  expect(skein.events(asking.id).filter(({ type }) => type === 'answer')).toHaveLength(2);
  expect(skein.turns(asking.id)[1].prompt).toContain('Decide for yourself, and say what you assumed');
  expect(await open(approving.id)).toMatchObject({ kind: 'approval', action: 'command' });
  expect(await open(spending.id)).toMatchObject({ kind: 'approval', action: 'budget' });
  expect(await open(plain.id)).toMatchObject({ questions: [{ question: 'One?' }] });
});

test('a turn that ends at the output limit goes on in its session', async () => {
  const rig = await withModel();
  rig.cutOff = (body) => !body.includes(GO_ON);
  rig.replies.set(GO_ON, { text: 'The rest.' });
  const finish = (backend: string) => rig.skein.finish(script({ text: 'The start' }), { backend });
  for (const task of await Promise.all(['claude', 'codex', 'pi', 'native'].map(finish))) {
    expect([task.backend, task.status, task.error]).toEqual([task.backend, 'done', null]);
    expect(rig.skein.said(task.id)).toMatch(/The start.*The rest/s);
  }
  expect(rig.calls(GO_ON).map(({ body }) => JSON.stringify(body).includes('The start'))).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test('auto-continue stops at its bound, at a repeat, at a chosen step limit and when it is off', async () => {
  const rig = await withModel({}, { SKEIN_AUTO_CONTINUE_TIMES: '2' });
  const { skein } = rig;
  rig.cutOff = () => true;
  const outcome = async (prompt: string, variables = {}) => {
    const { id, status } = await skein.finish(prompt, { backend: 'native', variables });
    return [status, skein.events(id).filter((event) => event.type === 'message' && event.from === 'skein').length];
  };
  const replies = (...texts: string[]) => script(...texts.map((text) => ({ text })));
  expect(await outcome(replies('a', 'b', 'c', 'd'))).toEqual(['failed', 2]);
  expect(await outcome(replies('a', 'a'))).toEqual(['failed', 1]);
  expect(await outcome(replies('a', 'b'), { SKEIN_AUTO_CONTINUE: 'off' })).toEqual(['failed', 0]);
  rig.cutOff = () => false;
  const reading = { tool: { name: 'read_file', input: { path: 'README.md' } } };
  expect(await outcome(script(reading), { SKEIN_NATIVE_STEPS: '1' })).toEqual(['failed', 0]);
});

test("plugins are settings, also under xcb's names", async () => {
  const skein = await serveScratch();
  const plugins = (...args: string[]) => skein.command(['plugins', ...args]);
  expect((await plugins('disable', 'Gobstopper')).stdout).toBe('context-trimming is off.\n');
  await plugins('disable', 'monitoring');
  expect((await plugins()).stdout).toMatch(/auto-continue +on.*\nmonitoring +off/);
  expect(await plugins('enable', 'auto_contnue')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('auto-continue'),
  });
  expect(await skein.finish(fake({ say: 'XEZ:MONITORING' }))).toMatchObject({ status: 'done' });
});
