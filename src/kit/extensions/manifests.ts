import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import type { Problem } from '../../domain/problem.ts';
import { parseJsonObject } from '../text/json-file.ts';
import { problemOf, readUserText } from '../text/user-file.ts';

export const PROJECT_EXTENSIONS = 'extensions';
const MAX_ENTRIES = 200;

export interface Manifest {
  file: string;
  text: string;
  content: object;
}

/** Each `*.json` and `<name>/extension.json` in `folder` that declares tools. Other projects use these names too. */
export function readManifests(folder: string): { manifests: Manifest[]; problems: Problem[] } {
  const manifests: Manifest[] = [];
  const problems: Problem[] = [];
  function attempt(path: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      problems.push(problemOf(path, error));
    }
  }
  function readManifest(file: string): void {
    const text = readUserText(file) ?? '';
    const root = parseJsonObject(text);
    const content: unknown = root && getNodeValue(root);
    if (typeof content === 'object' && content !== null && 'tools' in content) manifests.push({ file, text, content });
  }
  attempt(folder, () => {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
    const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
    for (const name of names.toSorted().slice(0, MAX_ENTRIES)) {
      const file = /\.json$/i.test(name) ? join(folder, name) : join(folder, name, 'extension.json');
      attempt(file, () => readManifest(file));
    }
    if (names.length > MAX_ENTRIES) throw new Error(`Only the first ${MAX_ENTRIES} entries are read.`);
  });
  return { manifests, problems };
}
