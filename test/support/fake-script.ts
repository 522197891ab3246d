import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { join } from 'node:path';
import type { FakeAction } from './fake-agent.ts';

/** A prompt that makes the fake agent do these things. */
export function fake(...actions: FakeAction[]): string {
  return `FAKE<<${JSON.stringify(actions)}>>`;
}

/** Puts the fake agent into `folder` as `claude`, and returns its path. */
export function installFakeAgent(folder: string): string {
  const source = stripTypeScriptTypes(readFileSync(join(import.meta.dirname, 'fake-agent.ts'), 'utf8'));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  writeFileSync(join(folder, 'claude'), `#!${process.execPath}\n${source}`, { mode: 0o755 });
  return join(folder, 'claude');
}
