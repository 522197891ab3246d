import { realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { hasCode } from '../../domain/errors.ts';
import type { Problem } from '../../domain/problem.ts';
import { listFolder } from '../folders.ts';
import { problemOf } from '../text/user-file.ts';

const MAX_DEPTH = 4;
const MAX_PATHS = 10_000;

const isMarkdown = (path: string): boolean => /\.md$/i.test(path);
export const isFolderSkill = (name: string): boolean => name.toLowerCase() === 'skill.md';

/**
 * The skill files under `top`, through links too. With `within`, only those that really lie in one of those folders:
 * a skill's text goes to a model, and a cloned repository can hold a link to any file of the user's.
 */
export async function scanSkillFolder(
  top: string,
  within: readonly string[] | null,
): Promise<{ files: string[]; problems: Problem[] }> {
  const files: string[] = [];
  const problems: Problem[] = [];
  const visitedFolders = new Set<string>();
  let paths = 0;
  const warn = (source: string, message: string): void =>
    void problems.push({ source, line: null, severity: 'warning', message });

  async function visit(path: string, depth: number): Promise<void> {
    if (++paths === MAX_PATHS) warn(top, `The search for skills stopped after ${MAX_PATHS} files and folders.`);
    if (paths >= MAX_PATHS) return;
    try {
      const real = await realpath(path);
      const isFolder = (await stat(real)).isDirectory();
      if (!isFolder && !isMarkdown(path)) return;
      const isInside = within?.some((folder) => `${real}${sep}`.startsWith(join(folder, sep))) ?? true;
      if (!isInside) warn(path, 'This link leads out of the project, so it is skipped. Copy the skill here instead.');
      else if (isFolder) await enter(path, real, depth);
      else if (within && !isMarkdown(real))
        warn(path, 'This link leads to a file that is not Markdown, so it is skipped.');
      else files.push(path);
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) problems.push(problemOf(path, error));
      else if (depth > 0) warn(path, 'This link leads nowhere.');
    }
  }

  async function enter(folder: string, real: string, depth: number): Promise<void> {
    if (depth > MAX_DEPTH || visitedFolders.has(real)) return;
    visitedFolders.add(real);
    const entries = await listFolder(real);
    const main = depth > 0 && entries.find(({ name }) => isFolderSkill(name));
    for (const entry of main ? [main] : entries) {
      const isOtherFile = entry.isFile() && !isMarkdown(entry.name);
      if (!isOtherFile && entry.name !== 'node_modules') await visit(join(folder, entry.name), depth + 1);
    }
  }

  await visit(top, 0);
  return { files, problems };
}
