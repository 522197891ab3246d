import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Conversation, tokensOfAll, type Entry } from './conversation.ts';
import { callsOf, userMessage, type Message } from './messages.ts';

const id = fc.constantFrom('a', 'b', 'c');
const text = fc.constantFrom('short', 'long '.repeat(100));
const origin = { api: 'api', provider: 'provider', model: 'model' };
const message = fc.oneof(
  text.map((words) => userMessage(words)),
  fc.uniqueArray(id).map((ids): Message => ({
    role: 'assistant',
    origin,
    blocks: ids.map((callId) => ({ type: 'toolCall', id: callId, name: 'tool', arguments: {} })),
  })),
  fc
    .record({ callId: id, text })
    .map((result): Message => ({ role: 'result', name: 'tool', ok: true, images: [], ...result })),
);
const through = fc.nat(30);
const change = fc.oneof(
  { weight: 6, arbitrary: fc.record({ type: fc.constant('message' as const), message }) },
  fc.record({ type: fc.constant('markers' as const), through }),
  fc.record({ type: fc.constant('summary' as const), through, text }),
);

test('calls and results stay paired, whatever a damaged log holds', async () => {
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 40, size: 'max' }), (changes) => {
      const conversation = new Conversation();
      for (const next of [...changes, { type: 'message' as const, message: userMessage('Go') }]) {
        conversation.apply({ ...next, number: conversation.nextNumber } as Entry);
      }
      let open: string[] = [];
      for (const { message: next } of conversation.items) {
        if (next.role === 'result') expect(open).toContain(next.callId);
        else expect(open).toEqual([]);
        if (next.role === 'assistant') open = callsOf(next).map((call) => call.id);
        if (next.role === 'result') open = open.filter((callId) => callId !== next.callId);
      }
      expect(conversation.tokens).toBe(tokensOfAll(conversation.items));
    }),
    { seed: 7, numRuns: 300 },
  );
});
