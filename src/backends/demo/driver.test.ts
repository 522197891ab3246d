import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLAIN_SESSION, RecordingHost } from '../../../test/contract/recording-host.ts';
import { folderWith } from '../../../test/support/folder-with.ts';
import type { SessionOptions } from '../backend.ts';
import { CHECK_COMMAND } from './check.ts';
import { driver } from './driver.ts';

function open(cwd: string, options: Partial<SessionOptions> = {}) {
  const host = new RecordingHost();
  const launch = () => expect.unreachable('The demo starts no process');
  const session = driver.open({ ...PLAIN_SESSION, cwd, host, launch, ...options });
  const path = () => join(cwd, host.calls().find(({ kind }) => kind === 'edit')!.subject);
  return {
    host,
    session,
    path,
    send: (text: string) => session.send({ text, images: [] }),
    read: () => readFileSync(path(), 'utf8'),
  };
}

const check = (cwd: string) => spawnSync('bash', ['-c', CHECK_COMMAND], { cwd, encoding: 'utf8' });

test('fails its check once, repairs that in a resumed session, and edits again for a follow-up', async () => {
  const cwd = folderWith({ 'README.md': 'mine' });
  const first = open(cwd);
  expect(await first.send('Say hello\nStatus: draft')).toMatchObject({ outcome: 'completed' });
  expect([first.host.asks, first.host.unfinished()]).toEqual([[], []]);
  expect(first.host.blocks()[0]).toContain('demo agent');
  const failed = check(cwd);
  expect(failed.status).toBe(1);

  const second = open(cwd, { resume: { id: first.host.sessionId } });
  await second.send(`The check failed:\n${failed.stdout}`);
  expect(check(cwd).status).toBe(0);
  await second.send('One more thing');
  expect(first.read()).toContain('Follow-up: One more thing');
  expect(check(cwd).status).toBe(0);
  expect(readdirSync(cwd)).toHaveLength(2);
});

test('asks when someone is there, and takes a message while it works', async () => {
  const { host, session, send, read } = open(folderWith(), { attended: true });
  host.answer = () => ({ kind: 'question', answers: ['Ahoy'] });
  const ended = send('Greet');
  expect(await session.steer({ text: 'And wave', images: [] })).toBe(true);
  await ended;
  expect(read()).toMatch(/^# Ahoy[^]*Follow-up: And wave/);
  expect(await session.steer({ text: 'Late', images: [] })).toBe(false);
});

test('withdraws its question when interrupted', async () => {
  const cwd = folderWith();
  const { host, session, send } = open(cwd, { attended: true });
  const ended = send('Greet');
  await host.until(() => host.asks.length);
  session.interrupt();
  expect(await ended).toEqual({ outcome: 'interrupted' });
  expect([host.withdrawals, readdirSync(cwd)]).toEqual([1, []]);
});

test('forks under a new id, and goes on in the same file', async () => {
  const cwd = folderWith();
  const original = open(cwd);
  await original.send('Greet');
  const fork = open(cwd, { resume: { id: original.host.sessionId, forkAt: 'any' } });
  await fork.send('Again');
  expect(fork.host.sessionId).not.toBe(original.host.sessionId);
  expect(original.read()).toContain('Again');
  expect(await open(cwd, { resume: { id: '../other' } }).send('')).toMatchObject({ cause: 'no-session' });
});

test('does not write through a link that has replaced its file', async () => {
  const cwd = folderWith({ mine: 'precious' });
  const { send, path, read } = open(cwd);
  await send('Greet');
  rmSync(path());
  symlinkSync('mine', path());
  expect(await send('Again')).toMatchObject({ outcome: 'failed' });
  expect(read()).toBe('precious');
});

test('changes nothing in a read-only step', async () => {
  const cwd = folderWith();
  expect(await open(cwd, { allowedTools: ['Read'] }).send('Review')).toMatchObject({ outcome: 'completed' });
  expect(readdirSync(cwd)).toEqual([]);
});
