import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { LoggedEvent, TaskEvent } from './event.ts';
import type { TaskStatus } from './task-status.ts';
import { foldEvents, joinTranscripts, outputOf, rowsOf, type Row } from './transcript.ts';

const log = (events: TaskEvent[]): LoggedEvent[] => events.map((event, at) => ({ ...event, seq: at + 1, at }));
const rows = (events: TaskEvent[], status: TaskStatus = 'running'): Row[] => rowsOf(foldEvents(log(events)), status);
const say = (text: string, parent?: string): TaskEvent => ({ type: 'text', id: text, text, parent });
const tool = (id: string, parent?: string): TaskEvent => ({
  type: 'tool',
  id,
  name: 'Bash',
  kind: 'command',
  subject: 'ls',
  parent,
});
const checkpoint = (turn: number): TaskEvent => ({ type: 'checkpoint', turn });
const rewind = (turn: number): TaskEvent => ({ type: 'rewind', turn });
const plan = (text: string): TaskEvent => ({ type: 'plan', items: [{ text, status: 'active' }] });
const standing = (events: TaskEvent[]): string[] =>
  rows(events).flatMap(({ item, undone }) => (item.type === 'text' && !undone ? item.text : []));

describe('folding events', () => {
  it('joins interleaved pieces by id, where each item began', () => {
    expect(
      rows([
        { type: 'text', id: 'a', text: 'Hel', partial: true },
        { type: 'thinking', id: 'a', text: 'Hm', partial: true },
        { type: 'text', id: 'a', text: 'lo' },
      ]),
    ).toMatchObject([
      { item: { type: 'text', text: 'Hello', at: 0 }, live: false },
      { item: { type: 'thinking', text: 'Hm' }, live: true },
    ]);
  });

  it('keeps streamed output unless the result has its own text', () => {
    const outputs = [undefined, 'whole'].map((text) => {
      const [item] = foldEvents(
        log([tool('t'), { type: 'output', id: 't', text: 'piece' }, { type: 'result', id: 't', ok: true, text }]),
      );
      return item?.type === 'call' && outputOf(item);
    });
    expect(outputs).toEqual(['piece', 'whole']);
  });

  it('shows the end of a call whose start is on an older page', () => {
    expect(rows([{ type: 'result', id: 't', ok: false, exitCode: 2 }])).toMatchObject([
      { item: { type: 'call', result: { exitCode: 2 } }, live: false },
    ]);
  });

  it('leaves untouched items identical, so that a view can skip them', () => {
    const before = foldEvents(log([say('one')]));
    expect(joinTranscripts([before, foldEvents(log([say('two')]))])[0]).toBe(before[0]);
  });
});

describe('rows', () => {
  it('show a call without a result as live only until its turn or task ends', () => {
    const isLive = (after: TaskEvent[], status?: TaskStatus) => rows([tool('t'), ...after], status)[0]?.live;
    expect(isLive([])).toBe(true);
    expect(isLive([{ type: 'status', status: 'waiting', reason: null }], 'waiting')).toBe(true);
    expect(isLive([checkpoint(1)])).toBe(false);
    expect(isLive([{ type: 'status', status: 'queued', reason: null }])).toBe(true);
    expect(isLive([{ type: 'status', status: 'failed', reason: null }])).toBe(false);
    expect(isLive([], 'cancelled')).toBe(false);
  });

  it("nest a subagent's work, and keep it when the parent is missing", () => {
    expect(rows([tool('a'), tool('b', 'a'), say('deep', 'b'), say('orphan', 'gone'), tool('c', 'c')])).toMatchObject([
      { children: [{ children: [{ item: { text: 'deep' } }] }] },
      { item: { text: 'orphan' } },
      { item: { key: 'call:c' }, children: [] },
    ]);
  });

  it("keep each turn's latest plan", () => {
    const plans = rows([plan('a'), plan('b'), checkpoint(1), plan('c')]).flatMap(({ item }) =>
      item.type === 'plan' ? item.items.map(({ text }) => text) : [],
    );
    expect(plans).toEqual(['b', 'c']);
  });

  it('show an ask once it is answered or withdrawn', () => {
    const ask: TaskEvent = { type: 'ask', id: 'q', ask: { kind: 'approval', action: 'command', subject: 'ls' } };
    expect(rows([ask])).toEqual([]);
    expect(rows([ask, { type: 'answer', id: 'q', answer: null }])).toMatchObject([{ item: { answer: null } }]);
  });

  it('mark what a rewind took back, and unmark it when the rewind is undone', () => {
    const work = [say('one'), checkpoint(1), say('two'), checkpoint(2)];
    expect(standing([...work, rewind(0)])).toEqual([]);
    const prompt: TaskEvent = { type: 'message', id: 'm', from: 'user', text: 'Do it', images: [] };
    expect(rows([prompt, ...work, rewind(0)])[0]?.undone).toBe(false);
    const rewound = [...work, rewind(1), say('three'), checkpoint(3)];
    expect(standing(rewound)).toEqual(['one', 'three']);
    expect(standing([...rewound, rewind(2)])).toEqual(['one', 'two']);
  });
});

describe('any log', () => {
  const id = fc.constantFrom('a', 'b', 'c');
  const parent = fc.option(id, { nil: undefined });
  const text = fc.string({ maxLength: 3 });
  const partial = fc.constantFrom(true as const, undefined);
  const events = fc.array(
    fc.oneof(
      fc.record({ type: fc.constantFrom('text', 'thinking'), id, text, partial, parent }),
      fc.tuple(id, parent).map((ids) => tool(...ids)),
      fc.record({ type: fc.constant('output'), id, text }),
      fc.record({ type: fc.constant('result'), id, ok: fc.boolean(), text: fc.option(text, { nil: undefined }) }),
      fc.record({ type: fc.constant('answer'), id, answer: fc.constant(null) }),
      fc.nat(3).map(checkpoint),
      text.map(plan),
    ) as fc.Arbitrary<TaskEvent>,
    { maxLength: 60, size: 'max' },
  );

  it('folds to the same items in live batches and in pages read backwards', async () => {
    const property = fc.property(events.map(log), fc.array(fc.nat(60)), (all, cuts) => {
      const edges = [0, ...cuts.toSorted((a, b) => a - b), all.length + 60];
      const pages = edges.slice(1).map((end, index) => foldEvents(all.slice(edges[index], end)));
      const whole = foldEvents(all);
      expect(pages.reduce((older, newer) => joinTranscripts([older, newer]))).toEqual(whole);
      expect(pages.reduceRight((newer, older) => joinTranscripts([older, newer]))).toEqual(whole);
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('shows every call once, whatever names its parent', async () => {
    const callsIn = (list: Row[]): string[] =>
      list.flatMap(({ item, children }) => [...(item.type === 'call' ? [item.key] : []), ...callsIn(children)]);
    const property = fc.property(events, (all) => {
      const ids = all.flatMap((event) =>
        event.type === 'tool' || event.type === 'output' || event.type === 'result' ? `call:${event.id}` : [],
      );
      expect(callsIn(rows(all)).toSorted()).toEqual([...new Set(ids)].toSorted());
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
