import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Task } from '../../src/domain/task.ts';
import { scratchFolder } from '../support/scratch-repository.ts';
import { eventually, ScratchSkein, SKEIN_BIN, type ScratchOptions } from '../support/scratch-skein.ts';

export function demoSkein(options: ScratchOptions = {}): ScratchSkein {
  return new ScratchSkein({ ...options, environment: { SKEIN_DRY_RUN: '1', ...options.environment } });
}

/** Commands need approval only where no sandbox works, which a failing `bwrap` brings about. */
export async function guardedSkein(): Promise<ScratchSkein> {
  const tools = scratchFolder();
  writeFileSync(join(tools, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const skein = new ScratchSkein({ environment: { PATH: `${tools}:/usr/local/bin:/usr/bin:/bin` } });
  await printed(skein, 'trust', '--without-sandbox', 'ask');
  return skein;
}

/** What a command that must succeed printed. */
export async function printed(skein: ScratchSkein, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await skein.command(args);
  expect(code, `${args.join(' ')}: ${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Fails unless stdout is exactly one JSON document. */
export async function json<Value = Task>(skein: ScratchSkein, ...args: string[]): Promise<Value> {
  return JSON.parse(await printed(skein, '--json', ...args));
}

/** A command that goes on while the test acts. */
export class Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<number | NodeJS.Signals | null>;
  output = '';

  constructor(skein: ScratchSkein, ...args: string[]) {
    const child = spawn(process.execPath, [SKEIN_BIN, ...args], { cwd: skein.repository.root, env: skein.environment });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (this.output += text));
    this.child = child;
    this.ended = once(child, 'close').then(() => child.exitCode ?? child.signalCode);
    onTestFinished(() => void child.kill('SIGKILL'));
  }

  says(wanted: string | RegExp): Promise<void> {
    return eventually(() => expect(this.output).toMatch(wanted));
  }
}

export async function newestTask(skein: ScratchSkein): Promise<Task> {
  const { items } = await skein.client.call('tasks.list', {});
  return skein.task(items[0]?.id ?? '');
}
