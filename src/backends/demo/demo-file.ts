import { constants } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { hasCode } from '../../domain/errors.ts';

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const PLAIN_FILE = O_NOFOLLOW | O_NONBLOCK;

export async function readDemoFile(path: string): Promise<string | null> {
  try {
    return await readFile(path, { encoding: 'utf8', flag: O_RDONLY | PLAIN_FILE });
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}

export function createDemoFile(path: string, content: string): Promise<void> {
  return writeFile(path, content, { flag: O_WRONLY | O_CREAT | O_EXCL });
}

export function rewriteDemoFile(path: string, content: string): Promise<void> {
  return writeFile(path, content, { flag: O_WRONLY | O_TRUNC | PLAIN_FILE });
}
