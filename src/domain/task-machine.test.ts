import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { newTask } from './new-task.ts';
import { nextStep } from './next-step.ts';
import { applyChanges } from './task-machine.ts';
import { isSettled } from './task-status.ts';
import { TaskRecord } from './task.ts';

const NOW = '2027-01-01T00:00:00.000Z';
const NO_ROUTE = { skill: null, backend: 'demo', model: null, effort: null, verdictRole: null, claudeSettings: null };
const agent = (id) => ({
  id,
  name: id,
  kind: 'agent',
  prompt: '{{task}}',
  allowedTools: null,
  bashAllowlist: [],
  ...NO_ROUTE,
});
const check = (id, retry, retryOn = []) => ({
  id,
  name: id,
  kind: 'check',
  command: 'true',
  heavy: false,
  resultScope: 'stage',
  onFail: retry === undefined ? null : { retry, max: 2, retryOn },
});
const message = (id, from = 'user') => ({ id, from, text: id, images: [] });

/** Plays the engine's part, and notes what each agent was handed. */
class Player {
  delivered = new Set();
  sent = [];
  ran = [];
  version = 0;

  constructor(plan) {
    const required = {
      id: '00000000',
      project: 'p',
      title: 't',
      prompt: 'p',
      workflow: 'w',
      backend: 'demo',
      folder: '/',
    };
    this.task = newTask({ ...required, sandbox: 'workspace', plan }, NOW);
  }

  apply(...changes) {
    this.task = applyChanges(this.task, changes, NOW);
  }

  send() {
    const id = `message-${this.sent.length}`;
    this.sent.push(id);
    this.apply(
      { type: 'message', message: message(id) },
      { type: isSettled(this.task.status) ? 'continued' : 'released' },
    );
  }

  /** Does the next thing that the engine would. A check ends with `exitCode`. */
  advance(exitCode = 0, edited = true) {
    const { status, steps, turn, inbox } = this.task;
    const running = steps.findIndex((step) => step.status === 'running');
    const next = nextStep(this.task);
    if (status === 'queued') return this.apply({ type: 'admitted' });
    if (status !== 'running') return;
    if (running === -1 && next === null) {
      return this.apply(
        { type: 'settled', status: 'done' },
        ...(inbox.some(({ from }) => from === 'user') ? [{ type: 'continued' }] : []),
      );
    }
    if (running === -1) {
      this.ran.push(steps[next].id);
      return this.apply({ type: 'step-started', step: next });
    }
    if (steps[running].kind === 'agent') {
      for (const { id } of turn.messages) this.delivered.add(id);
      return this.apply(
        { type: 'session-opened', id: 's' },
        { type: 'turn-ended', edited, bookmark: null, more: false },
      );
    }
    this.apply({
      type: 'check-ended',
      step: running,
      outcome: { exitCode, tree: null, feedback: message('output', 'skein') },
    });
    if (this.task.steps[running].status === 'failed') this.apply({ type: 'settled', status: 'failed', error: 'check' });
  }

  runToEnd(exitCodeOf = () => 0, edits = () => true) {
    this.ran = [];
    for (let moves = 0; !isSettled(this.task.status); moves++) {
      if (moves > 2000) throw new Error('The workflow does not end');
      this.advance(exitCodeOf(this.ran), edits(this.ran.at(-1)));
    }
    return this.ran.join(' ');
  }
}

test('a failing check loops back at most max times, and then fails the task', () => {
  const player = new Player([agent('write'), check('test', 'write'), agent('review')]);
  expect(player.runToEnd(() => 1)).toBe('write test write test write test');
  expect(player.task.status).toBe('failed');
});

test('an exit code outside retryOn does not loop', () => {
  expect(new Player([agent('write'), check('test', 'write', [2])]).runToEnd(() => 1)).toBe('write test');
});

test('a message goes to the step that edited, and only the checks that judge it run again', () => {
  const player = new Player([check('install'), agent('write'), check('test', 'write'), agent('review')]);
  const onlyWriterEdits = (step) => step === 'write';
  player.runToEnd(undefined, onlyWriterEdits);
  player.send();
  expect(player.runToEnd(undefined, onlyWriterEdits)).toBe('write test');
});

test('a message to a last step that edited reruns the check before it', () => {
  const player = new Player([agent('write'), check('test'), agent('polish')]);
  player.runToEnd();
  player.send();
  expect(player.runToEnd()).toBe('polish test');
});

const plans = fc.array(fc.tuple(fc.boolean(), fc.option(fc.nat())), { maxLength: 5 }).map((drawn) => {
  const steps = drawn.map(([isAgent, retry], at) =>
    isAgent ? agent(`${at}`) : check(`${at}`, retry === null || at === 0 ? undefined : `${retry % at}`),
  );
  return steps.some(({ kind }) => kind === 'agent') ? steps : [...steps, agent('last')];
});

const MOVES = {
  pass: (player) => player.advance(0),
  fail: (player) => player.advance(1, false),
  send: (player) => player.send(),
  crash: (player) => player.apply({ type: 'interrupted', crashed: true }),
  cancel: (player) => isSettled(player.task.status) || player.apply({ type: 'settled', status: 'cancelled' }),
  resume: (player) => player.apply({ type: 'continued' }),
  steer: (player) => player.task.inbox[0] && player.apply({ type: 'steered', id: player.task.inbox[0].id }),
  ask(player) {
    if (
      player.task.status !== 'running' ||
      !player.task.steps.some(({ kind, status }) => kind === 'agent' && status === 'running')
    )
      return;
    const ask = { kind: 'question', questions: [{ question: '?', multiSelect: false, options: [] }] };
    player.apply({ type: 'asked', request: { id: `ask-${player.task.version}`, ask, answer: null } });
  },
  answer(player) {
    for (const { id } of player.task.requests.filter(({ answer }) => answer === null)) {
      player.sent.push(id);
      player.apply({ type: 'answered', id, answer: { kind: 'question', answers: ['yes'] } });
      if (player.task.steps.some(({ status }) => status === 'running')) player.apply({ type: 'request-closed', id });
    }
  },
};

test('under any mix of crashes, cancels and messages, the status is true and no message or answer is lost', async () => {
  const moves = fc.array(fc.constantFrom('pass', 'pass', 'pass', ...Object.keys(MOVES)), {
    maxLength: 60,
    size: 'max',
  });
  await fc.assert(
    fc.property(plans, moves, (plan, names) => {
      const player = new Player(plan);
      for (const name of names) {
        MOVES[name](player);
        const { status, steps, requests, hold, reason, settledAt } = TaskRecord.parse(player.task);
        const running = steps.filter((step) => step.status === 'running');
        expect(running.length).toBeLessThanOrEqual(isSettled(status) ? 0 : 1);
        expect(status === 'waiting').toBe(hold !== null || requests.some(({ answer }) => answer === null));
        expect(status !== 'waiting' || reason !== null).toBe(true);
        expect(settledAt !== null).toBe(isSettled(status));
        expect(status !== 'done' || steps.every((step) => step.status === 'passed')).toBe(true);
      }
      MOVES.answer(player);
      player.send();
      player.runToEnd();
      expect(player.task).toMatchObject({ status: 'done', turn: null, requests: [] });
      expect(player.sent.filter((id) => !player.delivered.has(id))).toEqual([]);
    }),
    { seed: 6, numRuns: 600 },
  );
});
