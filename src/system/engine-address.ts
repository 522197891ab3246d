import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import type { StateFolder } from './state-folder.ts';

export const ADDRESS_FORMAT = 1;

/** The content of `engine.json`. */
export interface EngineAddress {
  format: typeof ADDRESS_FORMAT;
  pid: number;
  url: string;
  version: string;
}

/** The address of the engine that runs on this state folder, if its process is alive. */
export function readEngineAddress(home: StateFolder): EngineAddress | null {
  try {
    const address: EngineAddress = JSON.parse(readFileSync(home.address, 'utf8'));
    process.kill(address.pid, 0);
    return address;
  } catch {
    return null;
  }
}

/** Starts an engine that outlives this process, which is why it does not go through the launcher. */
export function spawnEngine(home: StateFolder, command: readonly string[], port?: number): ChildProcess {
  mkdirSync(home.path, { recursive: true, mode: 0o700 });
  const log = openSync(home.log, 'a', 0o600);
  const [program = '', ...args] = command;
  const flags = ['serve', '--background', '--state', home.path, ...(port === undefined ? [] : ['--port', `${port}`])];
  const child = spawn(program, [...args, ...flags], { cwd: '/', detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  child.unref();
  return child;
}
