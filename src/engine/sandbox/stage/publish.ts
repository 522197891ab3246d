import { randomBytes } from 'node:crypto';
import { chmodSync, renameSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { messageOf } from '../../../domain/errors.ts';
import { look } from '../../../git/plain-file.ts';
import { displayPath, onDisk, parentsOf, type RawPath } from '../../../git/raw-path.ts';
import { makeParents } from '../../workspace/folders.ts';
import { fingerprint, isRegular } from './files.ts';

const MAX_PATHS_NAMED = 10;
const CHANGED_MEANWHILE = 'it has changed outside the stage';

export interface Publication {
  published: number;
  withheld: Array<{ path: string; why: string }>;
}

interface Order {
  stage: string;
  original: string;
  before: ReadonlyMap<RawPath, string>;
  /** What the stage holds now that is not ignored. */
  present: readonly RawPath[];
  mayWrite: (path: string) => boolean;
}

/** Each file is replaced in one step, and only if its original is still what was copied. It can be repeated. */
export async function publish(order: Order): Promise<Publication> {
  const result: Publication = { published: 0, withheld: [] };
  const withhold = (path: RawPath, why: string): void => void result.withheld.push({ path: displayPath(path), why });
  const changes: Array<[RawPath, string | null]> = [];
  for (const path of new Set([...order.before.keys(), ...order.present])) {
    try {
      const print = await fingerprint(order.stage, path);
      // A folder in a file's place comes with its own files.
      const now =
        print === 'other' && order.before.has(path) && look(onDisk(order.stage, path))?.isDirectory() ? null : print;
      if (now !== (order.before.get(path) ?? null)) changes.push([path, now]);
    } catch (error) {
      withhold(path, messageOf(error));
    }
  }
  // Deletions first, as they may clear the way.
  for (const [path, now] of changes.toSorted(([, a], [, b]) => Number(a !== null) - Number(b !== null))) {
    const why = await publishFile(order, path, now).catch(messageOf);
    if (why === null) result.published++;
    else withhold(path, why);
  }
  return result;
}

/** Returns why it was not published, or null. */
async function publishFile(order: Order, path: RawPath, now: string | null): Promise<string | null> {
  const { stage, original } = order;
  if (now !== null && !isRegular(now)) return 'it is not a regular file';
  if (!order.mayWrite(join(original, displayPath(path)))) return 'a task may not write there';
  const before = order.before.get(path) ?? null;
  const found = await fingerprint(original, path);
  if (found === now) return null;
  if (found !== before) return CHANGED_MEANWHILE;
  const target = onDisk(original, path);
  if (now === null) {
    unlinkSync(target);
    removeEmptied(order, path);
    return null;
  }

  if (!makeParents(original, path)) return 'a link or a file is in its way';
  const draft = onDisk(original, posix.join(posix.dirname(path), `.skein-${randomBytes(6).toString('hex')}.tmp`));
  try {
    await fingerprint(stage, path, draft);
    const old = look(target);
    if (old?.isFile() && before?.split(' ')[0] === now.split(' ')[0]) chmodSync(draft, old.mode & 0o777);
    if ((await fingerprint(original, path)) !== before) return CHANGED_MEANWHILE;
    renameSync(draft, target);
    return null;
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeEmptied({ stage, original }: Order, path: RawPath): void {
  try {
    for (const parent of parentsOf(path).toReversed()) {
      if (look(onDisk(stage, parent))?.isDirectory()) return;
      rmdirSync(onDisk(original, parent));
    }
  } catch {
    // It holds something else.
  }
}

export function describeWithheld({ withheld }: Publication, kept: string): string {
  const more = withheld.length > MAX_PATHS_NAMED ? [`and ${withheld.length - MAX_PATHS_NAMED} more`] : [];
  const lines = withheld.slice(0, MAX_PATHS_NAMED).map(({ path, why }) => `${path}: ${why}`);
  return [`These changes were not published, and are kept in ${kept}`, ...lines, ...more].join('\n');
}
