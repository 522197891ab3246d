import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../domain/errors.ts';
import { isWithin } from '../../system/paths.ts';

const MAX_PROJECT_FILE_BYTES = 100 * 1024;

/** null unless it is a small, regular file in `folder`: the engine can read much that an agent's link must not reach. */
export async function readProjectFile(folder: string, name: string): Promise<string | null> {
  try {
    const [root, file] = await Promise.all([realpath(folder), realpath(join(folder, name))]);
    const stats = await stat(file);
    const readable = isWithin(root, file) && stats.isFile() && stats.size <= MAX_PROJECT_FILE_BYTES;
    return readable ? await readFile(file, 'utf8') : null;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES')) return null;
    throw error;
  }
}

/** A CLI that is told to ignore a project's config ignores its instructions too, although they run nothing. */
export async function withInstructions(systemPrompt: string, cwd: string, names: readonly string[]): Promise<string> {
  const sections = names.map(async (name) => {
    const content = await readProjectFile(cwd, name);
    return content && `The project's instructions, from ${name}:\n\n${content}`;
  });
  return [systemPrompt, ...(await Promise.all(sections))].filter(Boolean).join('\n\n');
}
