import { expect, onTestFinished, test, vi } from 'vitest';
import { Inbox, TOOL_PATIENCE_MS } from './inbox.ts';

async function outwaited() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const inbox = new Inbox();
  const { promise, resolve } = Promise.withResolvers<{ ok: boolean; text: string }>();
  const reply = inbox.patient({ name: 'ask', description: '', inputSchema: {}, call: () => promise }).call({});
  await vi.advanceTimersByTimeAsync(TOOL_PATIENCE_MS);
  expect((await reply).text).toContain('End your turn');
  return { inbox, answer: (text: string) => resolve({ ok: true, text }) };
}

test('holds the turn for a result that takes too long, and gives it as a message', async () => {
  const { inbox, answer } = await outwaited();
  const taken = inbox.settled(new AbortController().signal).then(() => inbox.take());
  await vi.advanceTimersByTimeAsync(TOOL_PATIENCE_MS);
  answer('Teal');
  expect(await taken).toEqual([{ text: 'ask returned: Teal', images: [] }]);
});

test('gives it though other messages were taken meanwhile', async () => {
  const { inbox, answer } = await outwaited();
  inbox.add({ text: 'Steered', images: [] });
  expect(inbox.take()).toHaveLength(1);
  answer('Teal');
  await inbox.settled(new AbortController().signal);
  expect(inbox.take()).toHaveLength(1);
});

test('lets an interrupted turn go, and keeps its result from the next', async () => {
  const { inbox, answer } = await outwaited();
  const over = new AbortController();
  const settled = inbox.settled(over.signal);
  over.abort();
  await settled;
  inbox.reset();
  answer('Teal');
  await vi.advanceTimersByTimeAsync(1);
  expect(inbox.take()).toEqual([]);
});
