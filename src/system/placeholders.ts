import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode } from '../domain/errors.ts';
import type { ProtectedPath } from './sandbox-policy.ts';

const LEDGER_FORMAT = 1;

/** Removing a placeholder lifts its guard in every running sandbox, so it stays until the last one has ended. */
const users = new Map<string, number>();
let ledger: string | null = null;

/** Removes the placeholders that a killed engine listed in this file, and lists new ones there. */
export function keepPlaceholderLedger(file: string): void {
  ledger = file;
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  for (const line of lines.toReversed()) {
    try {
      remove(JSON.parse(line) as ProtectedPath);
    } catch {
      // A placeholder does no harm, so one that will not go is no reason not to start.
    }
  }
  rmSync(file, { force: true });
}

/** Makes sure that something stands at the path, in a folder that exists. Returns how to undo that. */
export function holdPlaceholder(guarded: ProtectedPath): () => void {
  const { path } = guarded;
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) make(guarded);
  else if (!users.has(path)) return () => {};
  users.set(path, (users.get(path) ?? 0) + 1);

  return () => {
    const others = (users.get(path) ?? 1) - 1;
    if (others > 0) return void users.set(path, others);
    users.delete(path);
    remove(guarded);
    if (ledger !== null && users.size === 0) rmSync(ledger, { force: true });
  };
}

function exclusion(pattern: string): string {
  return `\n# Skein guards this path while a task runs here\n${pattern}\n`;
}

function make({ path, placeholder, unseenByGit }: ProtectedPath): void {
  if (ledger !== null)
    appendFileSync(ledger, `${JSON.stringify({ format: LEDGER_FORMAT, path, placeholder, unseenByGit })}\n`);
  if (placeholder === undefined) return mkdirSync(path);
  if (unseenByGit) {
    mkdirSync(dirname(unseenByGit.excludeFile), { recursive: true });
    appendFileSync(unseenByGit.excludeFile, exclusion(unseenByGit.pattern));
  }
  writeFileSync(path, placeholder, { flag: 'wx', mode: 0o600 });
}

function remove({ path, placeholder, unseenByGit }: ProtectedPath): void {
  try {
    if (placeholder === undefined) rmdirSync(path);
    else if (readFileSync(path, 'utf8') === placeholder) unlinkSync(path);
  } catch (error) {
    // The user has put it to use, or taken it away.
    if (!hasCode(error, 'ENOTEMPTY', 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
  }
  if (placeholder === undefined || !unseenByGit || !existsSync(unseenByGit.excludeFile)) return;
  const { excludeFile, pattern } = unseenByGit;
  const without = readFileSync(excludeFile, 'latin1').replace(exclusion(pattern), '');
  writeFileAtomic.sync(excludeFile, without, { encoding: 'latin1', fsync: false });
}
