import { expect, test } from 'vitest';
import { expectValidEventsFromDamaged, mapAll } from '../../../test/contract/mapper-checks.ts';
import { initialState, mapEvent } from './mapper.ts';

const START = initialState('main', { taskTools: [], servers: ['a', 'a_b'] });

const event = (type: string, properties: object, sessionID = 'main') => ({
  type,
  properties: { sessionID, ...properties },
});
const part = (fields: object, session?: string) => event('message.part.updated', { part: fields }, session);
const tool = (name: string, status: string, state = {}) =>
  part({ id: name, type: 'tool', tool: name, state: { status, ...state } });
const words = (id: string, text: string, more = {}, session?: string) => [
  part({ id, type: 'text', text: '', time: { start: 1 }, ...more }, session),
  part({ id, type: 'text', text, time: { start: 1, end: 2 }, ...more }, session),
];
const eventsOf = (...events) => mapAll(mapEvent, START, events).events;

test('shows a call once, although pruning sends it again', () => {
  const done = tool('a_b_find', 'completed', { output: 'Found' });
  expect(
    eventsOf(tool('a_b_find', 'pending'), tool('a_b_find', 'running'), tool('a_b_find', 'running'), done, done),
  ).toMatchObject([
    { type: 'tool', name: 'mcp__a_b__find' },
    { type: 'result', ok: true, text: 'Found' },
  ]);
});

test("shows text that never streamed, and neither a prompt, a summary nor another session's text", () => {
  expect(
    eventsOf(
      part({ id: 'prompt', type: 'text', text: 'Do it' }),
      event('message.updated', { info: { id: 'digest', summary: true } }),
      ...words('summary', 'So far', { messageID: 'digest' }),
      event('session.compacted', {}),
      ...words('foreign', 'Elsewhere', {}, 'other'),
      ...words('whole', 'Done'),
    ),
  ).toMatchObject([{ type: 'notice' }, { type: 'text', text: 'Done' }]);
});

test('counts reasoning as output, and gives no cost for a model without a price', () => {
  expect(eventsOf(part({ type: 'step-finish', cost: 0, tokens: { output: 5, reasoning: 7 } }))).toMatchObject([
    { usage: { outputTokens: 12, costUsd: null } },
  ]);
});

test('makes only valid events of damaged ones', () =>
  expectValidEventsFromDamaged(mapEvent, START, [
    ...words('text', 'Hello'),
    event('message.part.delta', { partID: 'text', delta: 'Hel' }),
    ...['bash', 'task', 'todowrite', 'apply_patch'].flatMap((name) => [
      tool(name, 'pending'),
      tool(name, 'completed', {
        input: { command: 'ls', patchText: '+a', todos: [{ content: 'Test', status: 'pending' }] },
        metadata: { exit: 1, sessionId: 'other' },
      }),
    ]),
    part({ type: 'step-finish', cost: 0.1, tokens: { input: 1, output: 2, cache: { read: 3 } } }),
    event('session.status', { status: { type: 'retry', attempt: 1, message: 'Busy' } }),
  ]));
