import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode } from '../domain/errors.ts';
import { isRunning } from './end-processes.ts';
import type { ProtectedPath } from './sandbox-policy.ts';
import { putBack, standSentry, type Post } from './sentry.ts';

const LEDGER_FORMAT = 1;

type Entry = ProtectedPath | Post;

/** Removing a placeholder lifts its guard in every running sandbox, so it stays until the last one has ended. */
const held = new Map<string, { users: number; end: () => void }>();
/** Each process that starts sandboxes lists what it holds in a file of its own: this path, a dot and its id. */
let ledgers: string | null = null;

/** Undoes what a killed process left listed in these files, and lists what this one holds from now on. */
export function keepPlaceholderLedger(path: string): void {
  ledgers = path;
  for (const { file, pid } of listLedgers()) if (pid === process.pid || !isRunning(pid)) settleLedger(file);
}

/** Makes sure that something stands at the path, in a folder that exists. Returns how to undo that. */
export function holdPlaceholder({ path, placeholder, unseenByGit }: ProtectedPath): () => void {
  const entry = { path, placeholder, unseenByGit };
  const isMissing = lstatSync(path, { throwIfNoEntry: false }) === undefined;
  if (!isMissing && !held.has(path) && !heldByOthers().has(path)) return () => {};
  const release = hold(entry, () => () => heldByOthers().has(path) || remove(entry));
  try {
    if (isMissing) make(entry);
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

/** Keeps a link, or the absence of a file, as it is. Returns how to stop. */
export function holdPost(post: Post): () => void {
  return hold(post, () => standSentry(post));
}

function hold(entry: Entry, begin: () => () => void): () => void {
  const own = ledgers === null ? null : `${ledgers}.${process.pid}`;
  if (own !== null && !held.has(entry.path)) {
    appendFileSync(own, `${JSON.stringify({ format: LEDGER_FORMAT, ...entry })}\n`);
  }
  const holding = held.get(entry.path) ?? { users: 0, end: begin() };
  held.set(entry.path, holding);
  holding.users++;
  return () => {
    if (--holding.users > 0) return;
    held.delete(entry.path);
    holding.end();
    // Another process may have left a placeholder to this one, on finding it still listed here.
    if (own !== null && held.size === 0)
      settleLedger(own, (listed) => !('target' in listed) && existsSync(listed.path));
  };
}

function listLedgers(): Array<{ file: string; pid: number }> {
  if (ledgers === null || !existsSync(dirname(ledgers))) return [];
  const [folder, prefix] = [dirname(ledgers), `${basename(ledgers)}.`];
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix))
    .map((name) => ({ file: join(folder, name), pid: Number(name.slice(prefix.length)) }));
}

function readLedger(file: string): Entry[] {
  try {
    const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Entry);
  } catch {
    // Its owner has just removed it, or it is damaged.
    return [];
  }
}

/** Looked up once for all the guards of one launch. */
let othersNow: Set<string> | undefined;

function heldByOthers(): Set<string> {
  if (othersNow === undefined) queueMicrotask(() => (othersNow = undefined));
  return (othersNow ??= new Set(
    listLedgers()
      .filter(({ pid }) => pid !== process.pid && isRunning(pid))
      .flatMap(({ file }) => readLedger(file).map(({ path }) => path)),
  ));
}

function settleLedger(file: string, wanted: (entry: Entry) => boolean = () => true): void {
  for (const entry of readLedger(file).filter(wanted).toReversed()) {
    try {
      if ('target' in entry) putBack(entry);
      else if (!heldByOthers().has(entry.path)) remove(entry);
    } catch {
      // A placeholder does no harm, so one that will not go is no reason to stop.
    }
  }
  rmSync(file, { force: true });
}

function exclusion(pattern: string): string {
  return `\n# Skein guards this path while a task runs here\n${pattern}\n`;
}

function make({ path, placeholder, unseenByGit }: ProtectedPath): void {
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
