import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { schedule } from './schedule.ts';

const candidate = fc.record({
  project: fc.constantFrom('a', 'b'),
  status: fc.constantFrom('queued', 'queued', 'waiting'),
  priority: fc.integer({ min: 0, max: 2 }),
  worktree: fc.constantFrom(null, '/worktree'),
});

test('limits hold, every task left queued says why, and none is passed over for a later one of its kind', async () => {
  await fc.assert(
    fc.property(fc.array(candidate, { maxLength: 12 }), fc.integer({ min: 1, max: 5 }), (drawn, slots) => {
      const tasks = drawn.map((task, at) => ({
        ...task,
        id: `${at}`,
        folder: task.project,
        queuedAt: new Date(at).toISOString(),
      }));
      const capacity = { slots, slotsOfProject: (id) => (id === 'a' ? 2 : null), memorySlots: 99, alive: new Set() };
      const { start, reasons } = schedule(tasks, capacity);
      const started = tasks.filter(({ id }) => start.includes(id));
      const inPlace = started.filter(({ worktree }) => worktree === null).map(({ folder }) => folder);
      expect(started.length).toBeLessThanOrEqual(slots);
      expect(started.filter(({ project }) => project === 'a').length).toBeLessThanOrEqual(2);
      expect(new Set(inPlace).size).toBe(inPlace.length);
      expect(start.length + reasons.size).toBe(tasks.filter(({ status }) => status === 'queued').length);
      for (const left of tasks.filter(({ id }) => reasons.has(id))) {
        const alike = started.filter(({ project, worktree }) => project === left.project && worktree === left.worktree);
        expect(
          alike.every(
            (task) => task.priority > left.priority || (task.priority === left.priority && +task.id < +left.id),
          ),
        ).toBe(true);
      }
      const after = tasks.map((task) => (start.includes(task.id) ? { ...task, status: 'running' } : task));
      expect(schedule(after, capacity).start).toEqual([]);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('with no memory free, one task still runs and the next says what it waits for', () => {
  const task = (id) => ({
    id,
    project: 'a',
    status: 'queued',
    priority: 0,
    queuedAt: new Date(+id).toISOString(),
    worktree: id,
  });
  const plan = schedule([task('1'), task('2')], {
    slots: 4,
    slotsOfProject: () => null,
    memorySlots: 0,
    alive: new Set(),
  });
  expect(plan).toEqual({ start: ['1'], reasons: new Map([['2', expect.stringContaining('memory')]]) });
});
