import { lstatSync, mkdirSync, readFileSync, rmdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { hasCode } from '../domain/errors.ts';
import type { ProtectedPath } from './sandbox-policy.ts';

/** Removing a placeholder lifts its guard in every running sandbox, so it stays until the last one has ended. */
const users = new Map<string, number>();

/** Makes sure that something stands at the path, in a folder that exists. Returns how to undo that. */
export function holdPlaceholder({ path, placeholder }: ProtectedPath): () => void {
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) {
    if (placeholder === undefined) mkdirSync(path);
    else writeFileSync(path, placeholder, { flag: 'wx', mode: 0o600 });
  } else if (!users.has(path)) {
    return () => {};
  }
  users.set(path, (users.get(path) ?? 0) + 1);

  return () => {
    const others = (users.get(path) ?? 1) - 1;
    if (others > 0) return void users.set(path, others);
    users.delete(path);
    try {
      if (placeholder === undefined) rmdirSync(path);
      else if (readFileSync(path, 'utf8') === placeholder) unlinkSync(path);
    } catch (error) {
      // The user has put it to use, or taken it away.
      if (!hasCode(error, 'ENOTEMPTY', 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
    }
  };
}
