import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { SessionOptions } from '../backend.ts';

/** Saves a file that the CLI can read and not change, and returns its path. Sessions of one task share the folder. */
export async function lendFile({ lentFolder }: SessionOptions, name: string, content: string): Promise<string> {
  const path = join(lentFolder, `${createHash('sha256').update(content).digest('hex').slice(0, 12)}-${name}`);
  await mkdir(lentFolder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, content, { fsync: false });
  return path;
}
