import { spawn } from 'node:child_process';
import { ownProgram } from './own-program.ts';

/**
 * Returns a function that makes sure that a reaper is watching. When this process ends, however it does, the reaper
 * kills every process marked with `prefix`. Until then it is a shell blocked on a pipe, which takes next to no memory.
 */
export function createReaper(prefix: string): () => void {
  let watching = false;
  return () => {
    if (watching) return;
    watching = true;
    const program = ownProgram('reaper');
    const reaper = spawn('/bin/sh', ['-c', 'read -r _; exec "$@"', 'skein-reaper', process.execPath, program, prefix], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const forget = (): void => void (watching = false);
    reaper.on('exit', forget).on('error', forget).unref();
  };
}
