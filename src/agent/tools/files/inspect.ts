import { watch, type Stats } from 'node:fs';
import { lstat, opendir, readlink, statfs } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { hasCode } from '../../../domain/errors.ts';
import { fairShare } from '../../../system/fair-share.ts';
import { defineTool, seconds, type Call } from '../define.ts';
import { fields, listed } from '../text.ts';
import { locate, locateEntry, mayRead, Path } from './locate.ts';
import { atEntry, inFolder, readAt, withFile } from './pinned.ts';

const MAX_ENTRIES = 500;
const CHUNK_BYTES = 128 * 1024;
const traits = { kind: 'read', effect: 'reads' } as const;

function typeOf(stats: Stats): string {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}

async function listFolder(call: Call, real: string, held: string): Promise<string> {
  const names: string[] = [];
  for await (const { name } of await opendir(held)) {
    if (mayRead(call, join(real, name)) && names.push(name) > MAX_ENTRIES) break;
  }
  const rows = names.toSorted().map(async (name) => {
    const stats = await lstat(join(held, name)).catch(() => null);
    return stats ? [name, typeOf(stats), stats.size, stats.mtime.toISOString()].join('\t') : name;
  });
  return listed(await Promise.all(rows), MAX_ENTRIES, 'The folder is empty.');
}

/** FNV-1a in two 32-bit halves, since a BigInt for each byte would hold up the engine. The prime is 2^40 + 0x1b3. */
export class Fnv1a {
  #high = 0xcbf29ce4;
  #low = 0x84222325;

  add(bytes: Uint8Array): this {
    let [high, low] = [this.#high, this.#low];
    for (const byte of bytes) {
      const mixed = (low ^ byte) >>> 0;
      const product = mixed * 0x1b3;
      high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
      low = product >>> 0;
    }
    [this.#high, this.#low] = [high, low];
    return this;
  }

  toString(): string {
    return [this.#high, this.#low].map((half) => half.toString(16).padStart(8, '0')).join('');
  }
}

/** Resolves to the first change in `held` that `describe` has words for, or to null after `ms`. */
function nextChange(
  held: string,
  ms: number,
  signal: AbortSignal,
  describe: (name: string) => string | null,
): Promise<string | null> {
  const { promise, resolve, reject } = Promise.withResolvers<string | null>();
  const watcher = watch(held, { signal }, (_, name) => {
    const change = describe(name ?? '');
    if (change !== null) resolve(change);
  });
  watcher.on('error', reject).on('close', () => reject(signal.reason));
  const timer = setTimeout(resolve, ms, null);
  return promise.finally(() => {
    clearTimeout(timer);
    watcher.close();
  });
}

export const INSPECTING_TOOLS = [
  defineTool({
    ...traits,
    name: 'list_dir',
    description: "List a folder's entries, with type, size and time of change.",
    policy: 'Glob',
    input: { path: Path.default('.') },
    run({ path }, call) {
      const real = locate(call, path);
      return inFolder(real, (held) => listFolder(call, real, held));
    },
  }),
  defineTool({
    ...traits,
    name: 'stat',
    description: 'Show the type, size, mode and times of a path, without following a link.',
    policy: 'Read',
    input: { path: Path },
    run: ({ path }, call) =>
      atEntry(locateEntry(call, path, 'read'), async (entry) => {
        const stats = await lstat(entry);
        return fields({
          type: typeOf(stats),
          target: stats.isSymbolicLink() ? await readlink(entry) : undefined,
          size: stats.size,
          mode: (stats.mode & 0o7777).toString(8),
          owner: `${stats.uid}:${stats.gid}`,
          modified: stats.mtime.toISOString(),
        });
      }),
  }),
  defineTool({
    ...traits,
    name: 'file_digest',
    description: "Compute a file's FNV-1a 64-bit checksum, to detect a change.",
    policy: 'Read',
    input: { path: Path },
    run: ({ path }, call) =>
      withFile(locate(call, path), async (file) => {
        const { size } = await file.stat();
        const digest = new Fnv1a();
        for (let at = 0; at < size; at += CHUNK_BYTES) {
          call.signal.throwIfAborted();
          const chunk = await readAt(file, at, CHUNK_BYTES);
          await fairShare();
          digest.add(chunk);
        }
        return fields({ fnv1a64: digest.toString(), size });
      }),
  }),
  defineTool({
    ...traits,
    name: 'disk_usage',
    description: 'Show the capacity, free space and inodes of the file system that holds a path.',
    policy: 'Read',
    input: { path: Path.default('.') },
    async run({ path }, call) {
      const { bsize, blocks, bavail, files, ffree } = await statfs(locate(call, path));
      return fields({
        'total bytes': bsize * blocks,
        'free bytes': bsize * bavail,
        inodes: files,
        'free inodes': ffree,
      });
    },
  }),
  defineTool({
    ...traits,
    name: 'watch_path',
    description: "Wait until a file appears or changes, or one of a folder's own entries does.",
    policy: 'Read',
    input: { path: Path, timeout: seconds.default(30).describe('Seconds') },
    async run({ path, timeout }, call) {
      const real = locate(call, path);
      const wait = (folder: string, describe: (name: string) => string | null): Promise<string | null> =>
        inFolder(folder, (held) => nextChange(held, timeout * 1000, call.signal, describe));
      const change = await wait(real, (name) => (mayRead(call, join(real, name)) ? join(path, name) : null)).catch(
        (error: unknown) => {
          if (!hasCode(error, 'ENOTDIR', 'ENOENT')) throw error;
          // Editors save by replacing a file, which a watch on the file itself would not outlive.
          return wait(dirname(real), (name) => (name === basename(real) ? path : null));
        },
      );
      return change === null ? `Nothing changed in ${timeout} s.` : `${change} changed.`;
    },
  }),
];
