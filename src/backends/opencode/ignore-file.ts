import { realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../domain/errors.ts';
import { isWithin } from '../../system/paths.ts';

const IGNORED = ['node_modules', 'package.json', 'package-lock.json', 'bun.lock', '.gitignore'];

/**
 * OpenCode writes this file, which ignores itself, into a project's `.opencode` folder, and fails to start if it
 * cannot. In a read-only step it cannot.
 */
export async function supplyIgnoreFile(cwd: string): Promise<void> {
  try {
    const [root, folder] = await Promise.all([realpath(cwd), realpath(join(cwd, '.opencode'))]);
    if (isWithin(root, folder)) await writeFile(join(folder, '.gitignore'), IGNORED.join('\n'), { flag: 'wx' });
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EEXIST', 'ENOTDIR', 'ELOOP', 'EACCES')) throw error;
  }
}
