import { appendFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MADE_UP_KEY } from '../agents/agent-setup.ts';
import {
  calls,
  delta,
  rawProvider,
  refuses,
  says,
  streams,
  toolCalls,
  type Answer,
  type ChatRequest,
} from './raw-provider.ts';

const COMPLETED = { outcome: 'completed' };

function expectPaired({ messages }: ChatRequest) {
  const asked = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(asked);
}

describe('the loop', () => {
  test('runs reads side by side, and a write in its place among them', async () => {
    const read = (path: string): [string, object, string] => ['read_file', { path }, ''];
    const rig = await rawProvider([
      calls(read('a'), read('b'), ['write_file', { path: 'c', content: 'gamma' }, ''], read('c')),
      says('Done.'),
    ]);
    rig.folder.write({ a: 'alpha', b: 'beta' });
    const { send, host } = rig.open();
    await send();
    const order = host.events.flatMap(({ type }) => (type === 'tool' || type === 'result' ? type : []));
    expect(order.join(' ')).toBe('tool tool result result tool result tool result');
    expect(host.calls()[3]?.result?.text).toContain('gamma');
    expectPaired(rig.requests[1]!);
  });

  test('sends back arguments that are no JSON, lack a field or were cut off, and runs none of them', async () => {
    const rig = await rawProvider([
      calls(['write_file', '{"path": "a", "content": "unfinis']),
      calls(['write_file', { path: 'a' }]),
      streams(delta(toolCalls(['write_file', { path: 'a', content: 'so far' }]), 'length')),
      says('Done.'),
    ]);
    const { send, host } = rig.open();
    expect(await send()).toMatchObject(COMPLETED);
    expect(host.all('result')).toMatchObject(
      [/one whole JSON object/, /content/, /output limit/].map((text) => ({
        ok: false,
        text: expect.stringMatching(text),
      })),
    );
    expect(existsSync(rig.folder.path('a'))).toBe(false);
  });

  test('fails at the step limit, and goes on from there when told to', async () => {
    const look = calls(['read_file', { path: 'a' }]);
    const rig = await rawProvider([look, look, says('Done.')], { SKEIN_NATIVE_STEPS: '2' });
    const { send } = rig.open();
    expect(await send()).toMatchObject({ outcome: 'failed', message: expect.stringContaining('step limit of 2') });
    expect([await send(), rig.requests.length]).toMatchObject([COMPLETED, 3]);
  });

  test('spares a file that the user changed between two sessions, until it is read again', async () => {
    const [read, write] = [calls(['read_file', { path: 'a' }]), calls(['write_file', { path: 'a', content: 'new' }])];
    const rig = await rawProvider([read, says('Read.'), write, read, write, says('Done.')]);
    rig.folder.write({ a: 'old' });
    const first = rig.open();
    await first.send();
    await first.session.close();
    rig.folder.write({ a: 'own' });
    const { send, host } = rig.open({ resume: { id: first.host.sessionId } });
    await send();
    expect(host.all('result')).toMatchObject([
      { ok: false, text: expect.stringContaining('changed since you read it') },
      { text: 'own' },
      { ok: true },
    ]);
  });

  test('takes neither silence nor half an answer for an answer', async () => {
    const silent = streams(delta({}, 'stop'));
    const rig = await rawProvider([
      silent,
      says('Here.'),
      silent,
      silent,
      streams(delta({ content: 'Half' }, 'length')),
    ]);
    const { send } = rig.open();
    expect(await send()).toMatchObject(COMPLETED);
    expect(await send()).toMatchObject({ outcome: 'failed', message: expect.stringContaining('empty reply') });
    expect(await send()).toMatchObject({ outcome: 'failed', message: expect.stringContaining('output limit') });
  });
});

describe('a long conversation', () => {
  const isSummary = (request: ChatRequest) => !request.tools;
  const tokens = (request: ChatRequest) => JSON.stringify(request).length / 4;

  function working(steps: number, step: Answer, summarise: Answer = says('So far, so good.')): Answer {
    return (response, request) =>
      (isSummary(request) ? summarise : steps-- > 0 ? step : says('Done.'))(response, request);
  }
  const chatty = streams(
    delta({ content: 'word '.repeat(800), ...toolCalls(['read_file', { path: 'none' }, 'id']) }, 'tool_calls'),
  );

  test('loses old results first, and the log keeps them', async () => {
    const rig = await rawProvider([working(40, calls(['read_file', { path: 'big' }]))], {
      SKEIN_CONTEXT_LIMIT: '30000',
    });
    rig.folder.write({ big: 'a line of the big file\n'.repeat(170) });
    expect(await rig.open().send('The first request')).toMatchObject(COMPLETED);

    expect(rig.requests.some(isSummary)).toBe(false);
    expect(Math.max(...rig.requests.map(tokens))).toBeLessThan(30_000);
    expect(rig.sent()).toMatch(/The first request.*was removed to save room.*the big file/);
    expect(
      readFileSync(rig.logFile(), 'utf8')
        .split('\n')
        .filter((line) => line.includes('the big file')),
    ).toHaveLength(40);
    rig.requests.forEach(expectPaired);
  });

  test("is then summarised with cezar.json's model and prompt, and resumes as it was", async () => {
    const rig = await rawProvider([working(30, chatty)]);
    const compaction = { threshold_percent: 10, context_limit: 20_000, model: 'maker/small', prompt: 'Boil it down.' };
    rig.folder.write({ 'cezar.json': `\ufeff${JSON.stringify({ compaction, statusline: { model: true } })}` });
    const { send, host, session } = rig.open();
    expect(await send('The first request')).toMatchObject(COMPLETED);

    const summaries = rig.requests.filter(isSummary);
    expect(summaries.length).toBeGreaterThan(1);
    expect(summaries.length).toBeLessThan(10);
    expect(summaries[0]).toMatchObject({ model: 'maker/small', messages: [{ content: 'Boil it down.' }, {}] });
    expect(Math.max(...rig.requests.map(tokens))).toBeLessThan(12_000);
    expect(rig.requests.at(-1)?.messages[1]?.content).toMatch(/So far, so good\.[^]*\nThe first request$/);
    expect(host.blocks()).not.toContain('So far, so good.');
    rig.requests.forEach(expectPaired);

    await session.close();
    const before = rig.requests.at(-1)!.messages;
    rig.folder.write({ 'cezar.json': '{}' });
    await rig.open({ resume: { id: host.sessionId } }).send();
    expect(rig.requests.at(-1)?.messages.slice(0, before.length)).toEqual(before);
  });

  test('is summarised when the provider says that it is too long after all', async () => {
    const work = working(20, chatty);
    const tooLong = refuses(400, "This endpoint's maximum context length is 12000 tokens");
    const rig = await rawProvider([
      (response, request) => (tokens(request) > 12_000 ? tooLong : work)(response, request),
    ]);
    expect(await rig.open().send()).toMatchObject(COMPLETED);
    expect(rig.requests.filter((request) => tokens(request) > 12_000)).toHaveLength(1);
  });

  test('stays whole when no summary can be had', async () => {
    const rig = await rawProvider([working(12, chatty, says(' '))], { SKEIN_CONTEXT_LIMIT: '16000' });
    const { send, notices } = rig.open();
    expect(await send('The first request')).toMatchObject(COMPLETED);
    expect(rig.requests.at(-1)?.messages).toHaveLength(26);
    expect(notices()[0]).toContain('could not be summarised');
  });
});

describe('the session file', () => {
  test('survives a torn end and a damaged line, and holds no key', async () => {
    const rig = await rawProvider([calls(['read_file', { path: 'a' }]), says('The second reply.')]);
    rig.folder.write({ a: 'alpha' });
    const first = rig.open();
    await first.send(`My key is ${MADE_UP_KEY}`);
    await first.session.close();
    const file = rig.logFile();
    expect(readFileSync(file, 'utf8')).not.toContain(MADE_UP_KEY);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/^.*"role":"result".*$/m, '{"type":"mess'));
    appendFileSync(file, '{"type":"message","num');

    const second = rig.open({ resume: { id: first.host.sessionId } });
    expect(await second.send()).toMatchObject(COMPLETED);
    expect(rig.sent()).toMatch(/My key is.*was interrupted.*The second reply/);
    expect(second.notices()).toEqual([expect.stringContaining('skipped: 1')]);
    expectPaired(rig.requests.at(-1)!);
  });

  test('is left alone if a newer Skein wrote it', async () => {
    const rig = await rawProvider([says('Hi')]);
    const first = rig.open();
    await first.send();
    const newer = readFileSync(rig.logFile(), 'utf8').replace('"format":1', '"format":2');
    writeFileSync(rig.logFile(), newer);
    const end = await rig.open({ resume: { id: first.host.sessionId } }).send();
    expect(end).toMatchObject({ cause: 'other', message: expect.stringContaining('newer Skein') });
    expect(readFileSync(rig.logFile(), 'utf8')).toBe(newer);
  });
});

describe('prompt files', () => {
  test('are read as people save them', async () => {
    const rig = await rawProvider([says('Hi')]);
    rig.folder.write({ 'SYSTEM_PROMPT.md': '\ufeffBe a poet.\r\nRhyme.\r\n', 'docs/rules.md': 'Use tabs.' });
    writeFileSync(rig.folder.path('MEMORY.md'), Buffer.from('\ufeffThe port is 81.', 'utf16le'));
    symlinkSync('docs/rules.md', rig.folder.path('AGENTS.md'));
    await rig.open().send();
    expect(rig.requests[0]?.messages[0]?.content).toMatch(
      /^Be a poet\.\nRhyme\.\n[^]*Use tabs\.[^]*\nThe port is 81\./,
    );
  });

  test('are not followed out of the project, or to what the sandbox hides in it', async () => {
    const rig = await rawProvider([says('Hi')]);
    rig.home.write({ private: 'Not for the model' });
    rig.folder.write({ hidden: 'Not for the model' });
    for (const name of ['SYSTEM_PROMPT.md', 'MEMORY.md']) symlinkSync(rig.home.path('private'), rig.folder.path(name));
    symlinkSync('hidden', rig.folder.path('AGENTS.md'));
    const { send, notices } = rig.open({}, { mayTouch: (path) => !path.endsWith('hidden') });
    expect(await send()).toMatchObject(COMPLETED);
    expect(rig.sent()).not.toContain('Not for the model');
    expect(notices()).toEqual(Array(3).fill(expect.stringContaining('was not read')));
  });

  test('must exist when they are named', async () => {
    const rig = await rawProvider([says('Hi')], { SYSTEM_PROMPT_PATH: 'prompts/none.md' });
    expect(await rig.open().send()).toMatchObject({ message: expect.stringMatching(/none\.md was not read/) });
  });
});
