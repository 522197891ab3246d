import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectValidEventsFromDamaged, mapAll } from '../../../test/contract/mapper-checks.ts';
import type { Wire } from '../common/wire.ts';
import { mapMessage } from './mapper.ts';
import { initialState, turnEndOf } from './state.ts';

const stream = (event: Wire) => ({ type: 'stream_event', event });
const start = (id: string) => stream({ type: 'message_start', message: { id, usage: { input_tokens: 7 } } });
const delta = (index: number, text: string) =>
  stream({ type: 'content_block_delta', index, delta: { type: 'text_delta', text } });
const assistant = (uuid: string, block: Wire) => ({ type: 'assistant', uuid, message: { id: 'm', content: [block] } });
const result = (fields: Wire = {}) => ({ type: 'result', subtype: 'success', ...fields });
const status = (state: string) => ({ type: 'system', subtype: 'session_state_changed', state });
const lifecycle = (state: string) => ({ type: 'command_lifecycle', command_uuid: 'steer', state });
const run = (...messages: Wire[]) => mapAll(mapMessage, initialState(false), messages);

test("a subagent's reply is counted when it comes, and only once, even if a result passes it", () => {
  const reply = {
    type: 'assistant',
    parent_tool_use_id: 'call',
    message: { id: 'm', content: [], usage: { input_tokens: 100, output_tokens: 1 } },
  };
  const billed = (inputTokens, outputTokens) => ({
    type: 'result',
    model_usage_since_last_result: { m: { inputTokens, outputTokens } },
  });
  let state = initialState(false);
  const counts = [reply, reply, billed(0, 0), billed(100, 20)].map((message) => {
    const mapped = mapMessage(state, message);
    state = mapped.state;
    return mapped.events.map(({ usage }) => [usage.inputTokens, usage.outputTokens]);
  });
  expect(counts).toEqual([[[100, 1]], [], [], [[0, 19]]]);
});

test('shows each block exactly once, whether it was streamed or came whole', async () => {
  const block = fc.record({ pieces: fc.array(fc.string({ minLength: 1 }), { minLength: 1 }), streamed: fc.boolean() });
  await fc.assert(
    fc.property(fc.array(block), (blocks) => {
      const messages = blocks.flatMap(({ pieces, streamed }, index) => [
        ...(streamed ? pieces.map((piece) => delta(index, piece)) : []),
        assistant(`u${index}`, { type: 'text', text: pieces.join('') }),
      ]);
      const events = run(start('m'), ...messages).events.filter((event) => event.type === 'text');
      const shown = [...Map.groupBy(events, ({ id }) => id).values()];
      expect(shown.map((group) => group.map(({ text }) => text).join(''))).toEqual(
        blocks.map(({ pieces }) => pieces.join('')),
      );
      expect(shown.filter((group) => group.at(-1)?.partial)).toEqual([]);
    }),
    { seed: 5 },
  );
});

test('closes the text of a reply that broke off and is retried', () => {
  expect(run(start('a'), delta(0, 'Hal'), start('b')).events.at(-1)).toEqual({ type: 'text', id: 'a:0', text: '' });
});

test('shows an edit as removed and added lines', () => {
  const input = { file_path: 'a.ts', old_string: 'one\ntwo', new_string: 'three' };
  expect(run(assistant('u', { type: 'tool_use', id: 't', name: 'Edit', input })).events).toMatchObject([
    { kind: 'edit', subject: 'a.ts', detail: '-one\n-two\n+three\n' },
  ]);
});

test('takes cost from the running total where a CLI gives nothing better, but not a resumed total', () => {
  const results = [3, 5].map((total) => result({ total_cost_usd: total, usage: { input_tokens: 1 } }));
  const costs = (resumed: boolean) =>
    mapAll(mapMessage, initialState(resumed), results).events.map(
      (event) => event.type === 'usage' && event.usage.costUsd,
    );
  expect([costs(false), costs(true)]).toEqual([
    [3, 2],
    [null, 2],
  ]);
});

test('fails a turn whose result is a "success" with is_error', () => {
  const { state } = run(result({ is_error: true, result: 'Limit reached', api_error_status: 429 }));
  expect(turnEndOf(state)).toEqual({ outcome: 'failed', cause: 'quota', message: 'Limit reached' });
});

test('does not end a turn on an idle that crossed a steering message', () => {
  const steered = { ...initialState(false), acknowledges: true, unread: ['steer'] };
  const messages = [
    status('running'),
    result(),
    status('idle'),
    lifecycle('queued'),
    lifecycle('started'),
    result(),
    status('idle'),
  ];
  const ends = messages.map((_, at) => turnEndOf(mapAll(mapMessage, steered, messages.slice(0, at + 1)).state));
  expect(ends.findIndex(Boolean)).toBe(messages.length - 1);
});

test('is silent on what it knows to be irrelevant, and keeps what it does not know', () => {
  const { events } = run({ type: 'rate_limit_event' }, { type: 'system', subtype: 'new' }, { type: 'novel' });
  expect(events).toEqual([{ type: 'unknown', text: '{"type":"novel"}' }]);
});

test('makes valid events of damaged messages', async () => {
  const image = { type: 'image', source: { media_type: 'image/png', data: 'AA==' } };
  await expectValidEventsFromDamaged(mapMessage, initialState(false), [
    start('m'),
    delta(0, 'a'),
    stream({ type: 'message_delta', usage: { output_tokens: 2 } }),
    assistant('u', { type: 'text', text: 'a' }),
    assistant('u', {
      type: 'tool_use',
      id: 't',
      name: 'MultiEdit',
      input: { file_path: 'a', edits: [{ new_string: 'b' }] },
    }),
    assistant('u', {
      type: 'tool_use',
      id: 'p',
      name: 'TodoWrite',
      input: { todos: [{ content: 'a', status: 'pending' }] },
    }),
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 't', content: [image] }] } },
    { type: 'system', subtype: 'init', session_id: 's', mcp_servers: [{ name: 'a', status: 'failed' }] },
    result({ errors: ['a'], usage: { input_tokens: 1 }, model_usage_since_last_result: { m: { costUSD: 1 } } }),
  ]);
});
