import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Backend } from '../backends/backend.ts';
import { SkeinError } from '../domain/errors.ts';
import type { Settings } from '../kit/settings/table.ts';

/** A CLI is hundreds of megabytes, so it is read again only when it has changed. No program can set `ctime` back. */
const known = new Map<string, { stamp: string; digest: string }>();

export async function digestOf(executable: string): Promise<string> {
  const { dev, ino, size, ctimeNs } = statSync(executable, { bigint: true });
  const stamp = [dev, ino, size, ctimeNs].join();
  const remembered = known.get(executable);
  if (remembered?.stamp === stamp) return remembered.digest;
  const hash = createHash('sha256');
  await pipeline(createReadStream(executable), hash);
  const digest = hash.digest('hex');
  known.set(executable, { stamp, digest });
  return digest;
}

/** Refuses a program that the user has pinned and that is no longer the one they pinned. */
export async function requirePinned(
  { id, label }: Backend,
  executable: string | null,
  settings: Settings,
): Promise<void> {
  const pinned = settings.pinnedExecutables[id];
  if (pinned === undefined || executable === null || pinned.toLowerCase() === (await digestOf(executable))) return;
  throw new SkeinError(
    'forbidden',
    `${executable} is not the ${label} that you pinned. If you have updated it, run "skein doctor --pin ${id}".`,
  );
}
