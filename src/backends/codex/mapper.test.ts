import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectValidEventsFromDamaged, mapAll } from '../../../test/contract/mapper-checks.ts';
import type { Wire } from '../common/wire.ts';
import { mapMessage } from './mapper.ts';
import { INITIAL_STATE, turnEndOf } from './state.ts';

const ROOT = { ...INITIAL_STATE, rootThread: 'root' };

const say = (method: string, params: Wire, threadId = 'root') => ({
  method,
  params: { threadId, turnId: 't', ...params },
});
const started = (thread?: string) => say('turn/started', { turn: { id: 't' } }, thread);
const completed = (thread?: string) => say('turn/completed', { turn: { id: 't', status: 'completed' } }, thread);
const done = (item: Wire) => say('item/completed', { item: { id: 'i', ...item } });
const used = (total: number, last: number, turnId = 't') =>
  say('thread/tokenUsage/updated', {
    turnId,
    tokenUsage: { total: { outputTokens: total }, last: { outputTokens: last } },
  });
const spawned = say('item/started', {
  item: { type: 'subAgentActivity', kind: 'started', id: 'call', agentThreadId: 'sub' },
});
const run = (...messages: Wire[]) => mapAll(mapMessage, ROOT, messages);

test('shows a message that came with no deltas', () => {
  expect(run(done({ type: 'agentMessage', text: 'Whole' })).events).toEqual([{ type: 'text', id: 'i', text: 'Whole' }]);
});

test("counts each reply once, whatever is replayed or repeated of a thread's total", async () => {
  const reply = fc.record({ tokens: fc.integer({ min: 1, max: 99 }), repeated: fc.boolean() });
  await fc.assert(
    fc.property(fc.nat(), fc.boolean(), fc.array(reply), (history, replayed, replies) => {
      let total = history;
      const updates = replies.flatMap(({ tokens, repeated }) =>
        Array(repeated ? 2 : 1).fill(used((total += tokens), tokens)),
      );
      const { events } = run(...(replayed ? [used(history, 5, 'old')] : []), started(), ...updates);
      expect(events).toMatchObject(replies.map(({ tokens }) => ({ usage: { outputTokens: tokens } })));
    }),
    { seed: 6 },
  );
});

test.each([
  ['starts after its parent has ended', [spawned, completed(), started('sub'), completed('sub')]],
  ['is done before it is announced', [started('sub'), completed('sub'), spawned, completed()]],
  ['is closed without a turn', [spawned, completed(), say('thread/closed', {}, 'sub')]],
])('ends the turn at the last message when a subagent %s', (_, messages) => {
  const ends = messages.map((_message, at) => turnEndOf(run(started(), ...messages.slice(0, at + 1)).state, 't'));
  expect(ends).toEqual([null, null, null, { outcome: 'completed', bookmark: 't' }].slice(-messages.length));
});

test('is silent on what it knows to be irrelevant, and keeps what it does not know', () => {
  const { events } = run(say('turn/diff/updated', {}), done({ type: 'userMessage' }), done({ type: 'novel' }), {
    method: 'novel',
  });
  expect(events.map(({ type }) => type)).toEqual(['unknown', 'unknown']);
});

test('makes valid events of damaged messages', async () => {
  const tools = [
    { type: 'commandExecution', command: '/bin/bash -lc ls', exitCode: 1, aggregatedOutput: 'a' },
    { type: 'fileChange', changes: [{ path: 'a', kind: { type: 'add' }, diff: 'a' }] },
    { type: 'mcpToolCall', arguments: { a: 1 }, result: { content: [{ text: 'a' }] }, error: { message: 'a' } },
  ];
  await expectValidEventsFromDamaged(mapMessage, ROOT, [
    started(),
    spawned,
    used(2, 1),
    say('item/agentMessage/delta', { itemId: 'i', delta: 'a' }),
    done({ type: 'reasoning', summary: ['a'] }),
    ...tools.flatMap((item) => [say('item/started', { item }), done(item)]),
    say('turn/plan/updated', { plan: [{ step: 'a', status: 'pending' }] }),
    say('turn/completed', {
      turn: { status: 'failed', error: { message: 'a', codexErrorInfo: { a: { httpStatusCode: 1 } } } },
    }),
  ]);
});
