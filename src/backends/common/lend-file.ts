import { hash, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { SessionOptions } from '../backend.ts';

/** Saves a file that the CLI can read and not change, and returns its path. */
export type Lend = (name: string, content: string) => string;

/** Sessions of one task share the folder, so the name gets a digest of the content. */
export function lendFile({ lentFolder }: SessionOptions, name: string, content: string): string {
  return save(join(lentFolder, `${hash('sha256', content).slice(0, 12)}-${name}`), content);
}

/** For files that must keep their names, as a plugin's must, or that hold a session's pass. They go with the session. */
export function lendForSession({ lentFolder }: SessionOptions, released: AbortSignal): Lend {
  const folder = join(lentFolder, randomUUID());
  released.addEventListener('abort', () => void rm(folder, { recursive: true, force: true }).catch(() => {}));
  return (name, content) => {
    released.throwIfAborted();
    return save(join(folder, name), content);
  };
}

function save(path: string, content: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, content, { fsync: false, mode: 0o600 });
  return path;
}
