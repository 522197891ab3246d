import { expect, test } from 'vitest';
import { expectValidEventsFromDamaged, mapAll } from '../../../test/contract/mapper-checks.ts';
import { causeOf, initialState, mapMessage } from './mapper.ts';

const START = initialState('run', { taskTools: [], servers: [] });

const reply = (fields: object) => ({ type: 'message_end', message: { role: 'assistant', ...fields } });
const call = { type: 'tool_execution_start', toolCallId: 'call_0', toolName: 'bash', args: { command: 'ls' } };

test('forgets an error that a retry overcame, and shows text that never streamed', () => {
  const { state, events } = mapAll(mapMessage, START, [
    reply({ stopReason: 'error', errorMessage: '529 overloaded' }),
    { type: 'auto_retry_start', attempt: 1, maxAttempts: 3, errorMessage: '529 overloaded' },
    reply({ stopReason: 'stop', content: [{ type: 'text', text: 'Done' }] }),
  ]);
  expect(state.mishap).toBeNull();
  expect(events).toMatchObject([{ text: expect.stringContaining('Retry 1 of 3') }, { type: 'text', text: 'Done' }]);
});

test('keeps apart the calls of a provider that reuses their ids', () => {
  const { events } = mapAll(mapMessage, START, [reply({}), call, reply({}), call]);
  expect(new Set(events.map((event) => event.type === 'tool' && event.id)).size).toBe(2);
});

test.each([
  ['401 {"type":"error"}', 'auth'],
  ['OpenAI API error (429): slow down', 'quota'],
  ['400: line 429 is wrong', 'other'],
])('takes "%s" for %s', (message, cause) => {
  expect(causeOf(message)).toBe(cause);
});

test('makes only valid events of damaged messages', () =>
  expectValidEventsFromDamaged(mapMessage, START, [
    { type: 'message_update', assistantMessageEvent: { type: 'text_delta', contentIndex: 0, delta: 'Hel' } },
    reply({ content: [{ type: 'text', text: 'Hello' }], usage: { input: 1, output: 2, cost: { total: 0.1 } } }),
    call,
    { type: 'tool_execution_end', toolCallId: 'call_0', result: { content: [{ type: 'text', text: 'a' }] } },
    { type: 'compaction_end', result: { usage: { input: 5 } } },
    { type: 'extension_ui_request', method: 'notify', message: 'Hi', notifyType: 'error' },
  ]));
